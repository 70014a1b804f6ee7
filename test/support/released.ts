import { cpSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { counterfoil, git, repoRoot, tempFolder } from "./index.js";

/** A copy of what the first release wrote, with its project checked out. `run` starts today's CLI there. */
export function releasedSample() {
  const root = tempFolder();
  cpSync(join(repoRoot, "test/released/359eb4f"), root, { recursive: true });
  git(root, "clone", "-q", "project.bundle", "project");
  const env = { XDG_STATE_HOME: join(root, "state"), XDG_CACHE_HOME: tempFolder() };
  const names = readdirSync(join(root, "receipts")).filter((name) => name.endsWith(".json"));
  return {
    root,
    receipts: names.sort().map((name) => `receipts/${name}`),
    run: (args, options = {}) => counterfoil(args, { cwd: root, env, ...options }),
  };
}
