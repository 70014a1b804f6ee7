// Runs the tests that read other projects' data. It takes that data's folder, and needs the CLI built.
import { resolve } from "node:path";
import { output } from "./lib/workspace.mjs";

const [folder, ...filters] = process.argv.slice(2);
if (!folder) {
  console.error("usage: node scripts/interop.mjs FOLDER [FILTER...]");
  process.exit(2);
}
const env = { ...process.env, COUNTERFOIL_INTEROP: resolve(folder) };
output(process.execPath, ["node_modules/vitest/vitest.mjs", "run", ...filters], { env, stdio: "inherit" });
