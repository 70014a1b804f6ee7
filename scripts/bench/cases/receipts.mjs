import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { buildSync } from "esbuild";
import { root } from "../../lib/workspace.mjs";
import { cli, compare, memory, NODE_START, time, writeFiles } from "../harness.mjs";

const READ_PARSE_HASH = `
const { readdirSync, readFileSync } = require("node:fs");
const { createHash } = require("node:crypto");
for (const name of readdirSync("many").filter((name) => name.endsWith(".json"))) {
  const bytes = readFileSync("many/" + name);
  JSON.parse(bytes);
  createHash("sha256").update(bytes).digest("hex");
}`;

export default async function (cwd) {
  writeFiles(cwd, { "tree/app/a.py": "", "tree/app/b.py": "" });
  const edit = ["sh", "-c", "echo 1 | tee app/a.py app/b.py app/c.py; seq 100"];
  time({ cwd, argv: cli("run", "--dir", "tree", "--out", "one", "--declare", "app/*.py", "--", ...edit) });
  const one = join(
    cwd,
    "one",
    readdirSync(join(cwd, "one")).find((name) => name.endsWith(".json")),
  );
  compare('validate, one receipt / node -e ""', { argv: cli("validate", one) }, NODE_START, { atMost: 2.25 });

  const { writeReceipt } = await library(cwd);
  const receipt = JSON.parse(readFileSync(one, "utf8"));
  for (let index = 0; index < 10_000; index++) {
    await writeReceipt({ ...receipt, task: `task ${index}` }, { out: join(cwd, "many") });
  }
  writeFileSync(join(cwd, "reference.cjs"), READ_PARSE_HASH);
  const verify = { cwd, argv: cli("verify", "many") };
  const reference = { cwd, argv: [process.execPath, "reference.cjs"] };
  compare("verify, 10,000 receipts / read, parse and hash them", verify, reference, { atMost: 3, runs: 7 });
  memory("verify, 10,000 receipts, peak memory", verify, { atMost: 200 });
}

/** The real writer, without starting the CLI 10,000 times. */
async function library(folder) {
  const outfile = join(folder, "store.cjs");
  buildSync({ entryPoints: [join(root, "packages/receipts/src/store.ts")], outfile, bundle: true, platform: "node" });
  return (await import(outfile)).default;
}
