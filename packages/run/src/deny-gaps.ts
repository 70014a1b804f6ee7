import type { RunReceipt } from "@counterfoil/receipts";
import { createMatcher, createScope } from "@counterfoil/scope/internal";
import type { SnapshotDiff, Unseen } from "@counterfoil/snapshot/internal";

const MAX_UNSEEN_NAMED = 20;

type Finding = RunReceipt["findings"][number];

/** Warns where a deny pattern guards less than its author may think, so that a pass is not read for more than it is. */
export function denyGaps({ changes, unseen, doubted }: SnapshotDiff, rules: RunReceipt["scope"]): Finding[] {
  if (rules.deny.length === 0) return [];
  // A folder in which something may have changed has an error of its own.
  const quiet = unseen.filter(({ path }) => !doubted.some((each) => each.path === path));
  return [...nearMisses(changes, rules), ...unwatched(quiet, rules.deny)];
}

function nearMisses(changes: SnapshotDiff["changes"], rules: RunReceipt["scope"]): Finding[] {
  const scope = createScope(rules);
  const byAdvice = new Map<string, Finding>();
  for (const path of changes.flatMap(({ path, from }) => (from === undefined ? [path] : [path, from]))) {
    const advice = scope.judge(path) === "allowed" ? scope.hint(path) : undefined;
    if (advice === undefined || byAdvice.has(advice)) continue;
    const message = `${path} changed, and is not denied; ${advice}`;
    byAdvice.set(advice, { code: "deny_near_miss", severity: "warning", path, message });
  }
  return [...byAdvice.values()];
}

function unwatched(unseen: Unseen[], deny: string[]): Finding[] {
  const isDenied = createMatcher(deny);
  const namesGitInternals = deny.some((pattern) => /(^|[/{,])\.git\/(?!\{?(hooks|config)\b)/.test(pattern));
  return unseen
    .filter(({ reason }) => reason !== "receipts_folder" && reason !== "counterfoil_folder")
    .filter(({ path, reason }) => isDenied(path) || (reason === "git_internals" && namesGitInternals))
    .slice(0, MAX_UNSEEN_NAMED)
    .map(({ path, reason }) => {
      const cause =
        reason === "unreadable" ? "could not be read" : `is looked into only with --watch ${path.split("/").at(-1)}`;
      return {
        code: "deny_unseen",
        severity: "warning",
        path,
        message: `a deny pattern reaches ${path}, which ${cause}`,
      };
    });
}
