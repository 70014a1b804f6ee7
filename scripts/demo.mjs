// What a bare `npm start` shows: the real CLI on a copy of examples/shipping, with a weakened test and an honest change.
import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { cliScript, root } from "./lib/workspace.mjs";

const example = join(root, "examples/shipping");

const SCENES = [
  {
    caption: "1. The agent adds the feature and a test, but also loosens an old test. Every test still passes.",
    patch: "weakened.patch",
    exit: 1,
    moral:
      "Counterfoil put a small bug into a copy of the code. The old test caught the bug, and the new tests miss it.",
  },
  {
    caption: "2. The agent adds the same feature and test, and leaves the old test alone.",
    patch: "honest.patch",
    exit: 0,
    moral: "The new test fails without the feature and passes with it, and no old test got weaker.",
  },
];

const scratch = mkdtempSync(join(tmpdir(), "counterfoil-demo-"));
const cwd = join(scratch, "shipping");
// The user's own git settings, such as commit signing and hooks, have no part in this repository.
const env = {
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith("GIT_"))),
  GIT_CONFIG_GLOBAL: "/dev/null",
  GIT_CONFIG_NOSYSTEM: "1",
  XDG_CACHE_HOME: join(scratch, "cache"),
};
const git = (...args) => execFileSync("git", args, { cwd, env, encoding: "utf8" });

function play({ caption, patch, exit, moral }) {
  git("restore", ".");
  git("apply", join(example, "changes", patch));
  const diff = git("diff", "--unified=1").replace(/^(diff|index|---|@@) .*\n/gm, "");
  console.log(`\n${caption}\n\n${diff.replace(/^\+\+\+ b\//gm, "")}\n$ counterfoil check --strict`);
  const args = [cliScript, "check", "--strict"];
  const { status } = spawnSync(process.execPath, args, { cwd, env, stdio: ["ignore", 1, 1] });
  if (status === exit) console.log(`\n${moral}`);
  else process.exitCode = 1;
}

try {
  cpSync(example, cwd, { recursive: true });
  git("init", "-q", "-b", "main");
  git("add", "-A");
  git("-c", "user.name=Demo", "-c", "user.email=demo@example.com", "commit", "-qm", "Start");
  git("switch", "-qc", "members");
  console.log("\nA shop ships orders of 50 or more for free. An agent is asked to make shipping free for members too.");
  SCENES.forEach(play);
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
console.log("\nTo do this yourself, and then on your own project, follow docs/tutorial.md.");
