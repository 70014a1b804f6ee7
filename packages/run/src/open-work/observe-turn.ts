import { existsSync } from "node:fs";
import { join, relative } from "node:path";
import { lostBaseline, observeSince, type TreeObservation } from "../observe.js";
import { observeWork, readBaseline } from "./baselines.js";
import { leaveOut, pathsChanged } from "./leave-out.js";
import { againstCommit } from "./new-worktree.js";
import type { Entered } from "./places.js";
import { workFolder } from "./records.js";
import { readTurn, type TurnRecord } from "./turn-rules.js";
import type { TurnTests } from "./turn-tester.js";
import { type Worktree, worktreesInside } from "./worktrees.js";

/** What a turn did in one place. */
export interface Place {
  root: string;
  seen: TreeObservation;
  tests?: TurnTests;
  /** Absent for the watched folder itself. */
  entered?: Entered;
}

/** The watched folder comes last, because `--against` compares only the newest receipt with the source. */
export async function observeTurn(record: TurnRecord): Promise<Place[]> {
  const { root, turn } = record;
  const worktrees: Place[] = [];
  let seen = await observeWork(record);
  for (const entered of turn.worktrees ?? []) {
    const name = relative(root, entered.root);
    if (!existsSync(entered.root)) {
      const message = `the worktree ${name} was removed, so what this turn did in it was not judged`;
      seen = leaveOut(seen, name, () => true);
      seen.findings.push({ code: "worktree_removed", severity: "warning", path: name, message });
      continue;
    }
    const there = await observeWorktree(record, entered);
    worktrees.push({ root: entered.root, seen: there, tests: entered.tests, entered });
    // An older worktree's baseline misses what changed before the turn entered it, so the watched folder judges that.
    const judged = pathsChanged(there);
    seen = leaveOut(seen, name, (path) => entered.made_from !== null || judged.has(path));
  }
  for (const { root: other } of worktreesInside(root).filter((each) => hasOwnSession(each, record))) {
    seen = leaveOut(seen, relative(root, other), () => true);
  }
  return [...worktrees, { root, seen, tests: turn.tests }];
}

/** Whether an agent that was started in the worktree has worked there during this turn. Its own hooks judge that. */
export function hasOwnSession({ root }: Worktree, { started_at }: TurnRecord): boolean {
  const theirs = readTurn(root, "turn");
  return theirs !== undefined && (theirs.turn.working.length > 0 || theirs.started_at >= started_at);
}

async function observeWorktree({ root: home, rules }: TurnRecord, { root, baseline, made_from }: Entered) {
  const before = readBaseline(join(workFolder(home), baseline));
  if (before?.root !== root) return lostBaseline(rules);
  const seen = await observeSince(before, rules, { restoringIsAllowed: true });
  return made_from === null ? seen : againstCommit(seen, made_from, rules, home);
}
