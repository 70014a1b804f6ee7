// Lints each tarball in release/ with publint, and each library's types with attw.
import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { publint } from "publint";
import { formatMessage } from "publint/utils";
import { report, root } from "../lib/workspace.mjs";

const problems = [];
for (const name of readdirSync(join(root, "release")).filter((file) => file.endsWith(".tgz"))) {
  const path = join(root, "release", name);
  const tarball = new Uint8Array(readFileSync(path)).buffer;
  const { messages, pkg } = await publint({ pack: { tarball }, level: "warning" });
  problems.push(...messages.map((message) => `${name}: ${formatMessage(message, pkg)}`));
  if (!pkg.exports) continue;
  const args = [path, "--profile", "esm-only", "--entrypoints", ".", "--format", "ascii"];
  const { status, stdout } = spawnSync(join(root, "node_modules/.bin/attw"), args, { encoding: "utf8" });
  if (status !== 0) problems.push(`${name}: ${stdout}`);
}
report(problems);
