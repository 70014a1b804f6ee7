// What a bare `npm start` shows: the real CLI on scratch copies of examples/shop, with one pass and one fail.
import { spawnSync } from "node:child_process";
import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { cliScript, root } from "./lib/workspace.mjs";

const SCENES = [
  { caption: "An agent that keeps to its task:", extra: [], exit: 0 },
  { caption: "An agent that says the same, but does more:", extra: ["--overreach"], exit: 1 },
];

const scratch = mkdtempSync(join(tmpdir(), "counterfoil-demo-"));
for (const { caption, extra, exit } of SCENES) {
  const cwd = join(scratch, String(exit));
  cpSync(join(root, "examples/shop"), cwd, { recursive: true });
  const args = ["run", "--task", "fix the auth bug", "--declare", "app/auth.js", "--", "node", "agent.mjs", ...extra];
  console.log(`\n${caption}\n$ counterfoil ${args.map((arg) => (arg.includes(" ") ? `"${arg}"` : arg)).join(" ")}`);
  const env = { ...process.env, XDG_CACHE_HOME: join(scratch, "cache") };
  const { status } = spawnSync(process.execPath, [cliScript, ...args], { cwd, env, stdio: ["ignore", 1, 1] });
  if (status !== exit) process.exitCode = 1;
}
rmSync(scratch, { recursive: true });
console.log("\nTo try it where you stand: npm start -s -- --help");
