// Between turns the user may edit, but so may a process that the agent left behind unannounced.
import { join } from "node:path";
import type { Finding } from "@counterfoil/core";
import { Git } from "@counterfoil/exec";
import { runBreaches } from "@counterfoil/receipts/internal";
import { createMatcher, createScope } from "@counterfoil/scope/internal";
import { diffSnapshots, type Snapshot } from "@counterfoil/snapshot";
import type { Rules } from "../rules.js";
import { readBaseline } from "./baselines.js";
import { packageEdits } from "./package-edits.js";
import { workFolder } from "./records.js";
import type { TurnRecord } from "./turn-rules.js";

/** The paths that changed since the last turn was judged, those out of scope first. */
export async function changedSince({ root, baseline, rules: earlier }: TurnRecord, now: Snapshot, rules: Rules) {
  const isComparable = earlier.out === rules.out && String(earlier.scope.watch) === String(rules.scope.watch);
  const file = join(workFolder(root), baseline ?? "");
  const before = isComparable && readBaseline(file);
  if (!before) return [];
  const isIgnored = createMatcher(rules.scope.ignore);
  const { changes } = diffSnapshots(before, now, { ignore: isIgnored });
  const breaches = runBreaches({ scope: rules.scope, changes }).map(({ path }) => path);
  // Servers and builds write what git ignores all the time.
  const paths = before.digest === now.digest ? [] : changes.flatMap(({ path, from }) => [from ?? [], path].flat());
  const ignored = await ignoredByGit(root, paths);
  const packages = (await packageEdits(now, file)).filter((path) => !isIgnored(path));
  return [...new Set([...breaches, ...paths.filter((path) => !ignored.has(path)), ...packages])];
}

async function ignoredByGit(root: string, paths: string[]): Promise<Set<string>> {
  if (paths.length === 0) return new Set();
  const names = Buffer.from(paths.map((path) => `./${path}\0`).join(""));
  const found = await new Git(root).line(["check-ignore", "-z", "--stdin"], names).catch(() => "");
  return new Set(found.split("\0").map((name) => name.slice("./".length)));
}

export function betweenFindings({ turn: { between = [] }, rules }: TurnRecord): Finding[] {
  const scope = createScope(rules.scope);
  return between.map((path) => {
    const isStray = scope.judge(path) !== "allowed";
    const what = isStray ? "is out of scope, and changed" : "changed";
    const message = `${path} ${what} after the last turn ended; that is not held against this one, and was not checked`;
    return { code: "changed_between_turns", severity: isStray ? "warning" : "info", path, message };
  });
}
