// Writes CodeVetter corpora for tests and benchmarks. It does its own hashing, so that it can check ours.
import { hash } from "node:crypto";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

const sha256 = (content) => hash("sha256", content);
const base64 = (content) => Buffer.from(content).toString("base64");
const sorted = (files) => Object.entries(files).sort(([a], [b]) => (a < b ? -1 : 1));

/** A driver around `body`, which sees `load(path)` and must set `results`. */
export const driverOf = (body) => `import { join } from "node:path";
import { pathToFileURL } from "node:url";

const [workspace, task_id, acceptance_contract_sha256, phase, attempt] = process.argv.slice(2);
const load = (path) => import(\`\${pathToFileURL(join(workspace, path))}?run=\${phase}-\${attempt}\`);
const check = (id, holds) => ({ id, status: holds ? "pass" : "fail" });
let results;
${body}
const schema_version = "codevetter.agent-task-check-result.v1";
console.log(JSON.stringify({ schema_version, task_id, acceptance_contract_sha256, results }));
`;

/** A sound task: a limit of zero is taken for no limit. `checks` is the usual body of its driver. */
export function limitTask(typed, salt = "") {
  const path = typed ? "limit.ts" : "limit.mjs";
  const source = (operator) =>
    `${salt}export const limit = (asked${typed ? "?: number): number" : ")"} => asked ${operator} 20;\n`;
  const checks = `const { limit } = await load("${path}");
results = [check("keeps-zero", limit(0) === 0), check("has-default", limit() === 20)];`;
  return { files: { [path]: source("||") }, fix: { [path]: source("??") }, checks, driver: driverOf(checks) };
}

/** `tasks` maps each id to what differs from `limitTask`. `edit` may alter a document before it is hashed. */
export function writeDriverCorpus(root, tasks) {
  const pin = (folder, path, content) => {
    const text = typeof content === "string" ? content : `${JSON.stringify(content, null, 2)}\n`;
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
    return { path, sha256: sha256(text) };
  };
  const entries = sorted(tasks).map(([task_id, given]) => {
    const task = { ...limitTask(false), prompt: "Keep a limit of zero.\n", timeout: 20_000, ...given };
    const { required = ["keeps-zero"], regression = ["has-default"], edit = {} } = task;
    const folder = join(root, "tasks", task_id);
    const document = (role, version, fields) => {
      const value = { schema_version: `codevetter.agent-task${version}.v1`, ...fields };
      edit[role]?.(value);
      return value;
    };
    const labelled = (ids) => ids.map((id) => ({ id, label: id.replaceAll("-", " ") }));
    const fixture = document("fixture", "-fixture", {
      files: sorted(task.files).map(([path, text]) => ({ path, content_base64: base64(text), sha256: sha256(text) })),
    });
    const acceptance = document("acceptance", "-acceptance", {
      task_id,
      task_defining_failures: required,
      required_checks: labelled(required),
      regression_checks: labelled(regression),
      driver: { ...pin(folder, "checks.mjs", task.driver), timeout_ms: task.timeout },
      repetitions: 2,
    });
    const knownGood = document("knownGood", "-known-good", {
      task_id,
      files: sorted(task.fix).map(([path, text]) => ({
        path,
        before_sha256: sha256(task.files[path] ?? ""),
        after_base64: base64(text),
        after_sha256: sha256(text),
      })),
    });
    const manifest = document("manifest", "", {
      task_id,
      title: task.prompt.split("\n")[0],
      lane: "api",
      runtime: Object.keys(task.files).some((path) => path.endsWith(".ts")) ? "typescript" : "node",
      category: "defaults",
      failure_mode: "wrong-value",
      artifacts: {
        fixture: pin(folder, "fixture.json", fixture),
        task_packet: pin(folder, "task.md", task.prompt),
        acceptance_contract: pin(folder, "acceptance-contract.json", acceptance),
        known_good_patch: pin(folder, "known-good.json", knownGood),
      },
      required_checks: required,
      regression_checks: regression,
      provenance: { kind: "owned", repository: "counterfoil/examples", revision: "0".repeat(40) },
      license: { spdx: "MIT", notice: "Written for Counterfoil." },
    });
    return { task_id, manifest: pin(root, `tasks/${task_id}/task.json`, manifest) };
  });
  const head = { schema_version: "codevetter.agent-task-corpus.v1", corpus_id: "examples", version: "1.0.0" };
  pin(root, "corpus.json", { ...head, tasks: entries });
  return root;
}
