// One command can make a worktree and write in it, before we have a baseline. Git knows what it held at first.
import { execFileSync } from "node:child_process";
import { join, relative } from "node:path";
import { createMatcher, createScope } from "@counterfoil/scope/internal";
import { readEntry, type Snapshot, snapshotFiles } from "@counterfoil/snapshot/internal";
import type { TreeObservation } from "../observe.js";
import type { Rules } from "../rules.js";
import { leaveOut, pathsChanged } from "./leave-out.js";

export const EARLY_CHANGE = "changed_before_entry";

const MAX_NAMED = 100;

/** Adds the breaches that came before the baseline. `home` is the watched folder. */
export function againstCommit(
  seen: TreeObservation,
  commit: string,
  { scope: rules }: Rules,
  home: string,
): TreeObservation {
  const differing = seen.after && differingPaths(seen.after, commit, home);
  if (!differing) {
    const message = "git could not say how the worktree differs from the commit that it was made from";
    return { ...seen, findings: [...seen.findings, { code: "baseline_lost", severity: "error", message }] };
  }
  const [scope, isIgnored] = [createScope(rules), createMatcher(rules.ignore)];
  const isBreach = (path: string) =>
    scope.judge(path) === "denied" || (scope.judge(path) === "undeclared" && !isIgnored(path));
  const judged = pathsChanged(seen);
  const findings = [...differing]
    .filter((path) => !judged.has(path) && isBreach(path))
    .slice(0, MAX_NAMED)
    .map((path) => {
      const message = `${path} differs from the commit that the worktree was made from, and is out of scope`;
      return { code: EARLY_CHANGE, severity: "error" as const, path, message };
    });
  // Restoring such a path makes it differ from our baseline, but equal to the commit, so it is no breach.
  const rest = leaveOut(seen, "", (path) => judged.has(path) && !differing.has(path) && isBreach(path));
  return { ...rest, findings: [...rest.findings, ...findings] };
}

function differingPaths(now: Snapshot, commit: string, home: string): Set<string> | undefined {
  const changed = gitPaths(now.root, "diff", "--name-only", "--no-renames", "--relative", "-z", commit, "--");
  const tracked = gitPaths(now.root, "ls-files", "-z");
  if (!changed || !tracked) return undefined;
  for (const { location, entry, inCache } of snapshotFiles(now)) {
    const path = relative(now.root, location.toString());
    if (inCache || path === ".git" || tracked.has(path)) continue;
    // Agents copy files such as .env into a worktree that they make.
    if (readEntry(join(home, path))?.digest !== entry.digest) changed.add(path);
  }
  return changed;
}

function gitPaths(cwd: string, ...args: string[]): Set<string> | undefined {
  try {
    const listed = execFileSync("git", ["--no-optional-locks", ...args], { cwd, stdio: "pipe", maxBuffer: 2 ** 28 });
    return new Set(listed.toString().split("\0").filter(Boolean));
  } catch {
    return undefined;
  }
}
