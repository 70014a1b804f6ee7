// The script that SWE-bench's harness runs in an instance's container. It grades as `task grade` does, and prints TAP.
import { gzipSync } from "node:zlib";

/** These are the harness's own words. */
const [START, END, ERRORED] = [">>>>> Start Test Output", ">>>>> End Test Output", ">>>>> Tests Errored"];

/** An id as one line of a log gives it back. */
export const asLine = (id: string) => id.replace(/[^\S ]|\p{Cc}/gu, " ").trim();

const UNPACK = `const fs = require("fs"), path = require("path"), root = process.argv[1];
const files = JSON.parse(require("zlib").gunzipSync(Buffer.from(fs.readFileSync(0, "utf8"), "base64")));
for (const [name, bytes] of files) {
  fs.mkdirSync(path.dirname(path.join(root, name)), { recursive: true });
  fs.writeFileSync(path.join(root, name), bytes, "base64");
}`;

/** A grade lists each test that did not pass. An id that is not ours stands or falls with the whole task. */
const REPORT = `const read = (name) => JSON.parse(require("fs").readFileSync(process.argv[1] + name));
const { resolved, outcome, results, detail } = read("/grade.json");
const isPerTest = ["check_failure", "regression", "incomplete_checks"].includes(outcome);
const failed = new Set(results?.filter(({ status }) => status !== "pass").map(({ id }) => id));
const lines = read("/lines.json").map(([line, id]) => [line, resolved || (isPerTest && id && !failed.has(id))]);
const isExplained = resolved || lines.some(([, ok]) => !ok);
console.log(outcome ? "# " + JSON.stringify(detail).replaceAll(">", "") : "${ERRORED}\\n" + read("/grade.json").message);
lines.forEach(([line, ok], at) => outcome && console.log((ok && isExplained ? "ok " : "not ok ") + (at + 1) + " " + line));`;

/** `lines` pairs each id that the instance lists with ours, where that is known. */
export function evalScript(
  id: string,
  prefix: string,
  corpus: Map<string, Buffer>,
  lines: [string, string | null][],
): string {
  const files = [...corpus, ["lines.json", Buffer.from(JSON.stringify(lines))] as const];
  const packed = gzipSync(JSON.stringify(files.map(([name, bytes]) => [name, bytes.toString("base64")])));
  return `#!/bin/bash
set -uxo pipefail
set +x
cd "\${TESTBED:-/testbed}"/'${prefix.replaceAll("'", "'\\''")}'
corpus="$(mktemp -d)"
node -e '${UNPACK}' "$corpus" <<'END_OF_TASK'
${packed.toString("base64")}
END_OF_TASK
counterfoil task grade --root "$corpus" --task ${id} --dir . --checkout . --json > "$corpus/grade.json"
echo '${START}'
node -e '${REPORT}' "$corpus"
echo '${END}'
rm -rf "$corpus"
`;
}
