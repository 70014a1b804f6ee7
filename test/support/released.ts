import { cpSync, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { sha256Hex } from "@counterfoil/core";
import { decodeSnapshot, encodeSnapshot } from "@counterfoil/snapshot/internal";
import { counterfoil, git, repoRoot, sh, tempFolder } from "./index.js";

/** A copy of what a release wrote, with its project checked out. `run` starts today's CLI there. */
export function releasedSample(release = "359eb4f") {
  const root = tempFolder();
  cpSync(join(repoRoot, "test/released", release), root, { recursive: true });
  git(root, "clone", "-q", "project.bundle", "project");
  const env = { XDG_STATE_HOME: join(root, "state"), XDG_CACHE_HOME: tempFolder() };
  const ledger = readFileSync(join(root, "receipts/ledger.jsonl"), "utf8").trim().split("\n");
  return {
    root,
    env,
    receipts: ledger.map((line) => `receipts/${JSON.parse(line).file}`),
    run: (args, options = {}) => counterfoil(args, { cwd: root, env, ...options }),
  };
}

/** Lays out the folder on which the sample's work is open. The state names that folder, so only that is rewritten. */
export function reopenWork(root) {
  const [dir, works] = [join(root, "agent"), join(root, "state/counterfoil/work")];
  git(root, "clone", "-q", "--template=", "project.bundle", dir);
  git(dir, "remote", "remove", "origin");
  git(dir, "apply", "../agent.diff");
  sh(dir, "chmod -R u=rwX,go=rX .");
  const [[was], now] = [readdirSync(works), sha256Hex(dir)];
  const work = join(works, now);
  renameSync(join(works, was), work);
  renameSync(join(work, "trees", was.slice(0, 16)), join(work, "trees", now.slice(0, 16)));
  for (const name of readdirSync(work, { recursive: true }).filter((each) => /\.json$|alternates$/.test(each)))
    writeFileSync(join(work, name), readFileSync(join(work, name), "utf8").replaceAll("/tmp/sample", root));
  for (const name of readdirSync(work).filter((each) => each.endsWith(".snapshot"))) {
    const snapshot = { ...decodeSnapshot(readFileSync(join(work, name))), root: dir };
    writeFileSync(join(work, name), Buffer.concat(encodeSnapshot(snapshot)));
  }
  return dir;
}
