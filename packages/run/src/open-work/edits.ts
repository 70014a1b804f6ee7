import { relative } from "node:path";
import { realLocation, relativeInside } from "@counterfoil/core/internal";
import { createMatcher, createScope } from "@counterfoil/scope/internal";
import type { Rules } from "../rules.js";
import { withWorkLock } from "./records.js";
import { amendTurn, atWork, type TurnEvent, type TurnRecord, turnInForce } from "./turn-rules.js";
import type { TurnTester } from "./turn-tester.js";
import { type Worktree, worktreeAround } from "./worktrees.js";

export interface EditRefusal {
  /** Relative to the watched folder, or to the worktree that holds it. */
  path: string;
  judgement: "undeclared" | "denied";
}

/**
 * Notes that an agent is at work, and says which of the absolute paths that it is about to write are out of scope.
 * The tree is not read, so this takes the same time whatever its size, except when it first enters a worktree.
 */
export async function refusedEdits(
  event: TurnEvent,
  paths: readonly string[],
  { tester }: { tester?: TurnTester } = {},
): Promise<{ refusals: EditRefusal[]; scope: Rules["scope"] }> {
  const { root, cwd = root } = event;
  const targets = [...new Set(paths.map(realLocation))];
  const worktrees = [...targets, realLocation(cwd)].flatMap((path) => worktreeAround(path, root) ?? []);
  const record = await noteWork(event, worktrees, tester);
  const rules = record.rules.scope;
  const [scope, isIgnored] = [createScope(rules), createMatcher(rules.ignore)];
  const refusals = targets.flatMap((target): EditRefusal[] => {
    const path = relativeInside(worktreeAround(target, root)?.root ?? root, target);
    if (!path || record.turn.sent_back.includes(relative(root, target))) return [];
    const judgement = scope.judge(path);
    return judgement === "allowed" || (judgement === "undeclared" && isIgnored(path)) ? [] : [{ path, judgement }];
  });
  return { refusals, scope: rules };
}

async function noteWork(event: TurnEvent, found: Worktree[], tester?: TurnTester): Promise<TurnRecord> {
  const known = turnInForce(event);
  const { working, running = [], worktrees = [] } = known.turn;
  const entersNone = found.every(({ root }) => worktrees.some((each) => each.root === root));
  const startsNone = event.started === undefined || running.includes(event.started);
  if (working.includes(event.session) && entersNone && startsNone) return known;
  return withWorkLock(event.root, async () => {
    const record = turnInForce(event);
    const entered = entersNone
      ? {}
      : { worktrees: await (await import("./places.js")).withEntered(record, found, tester) };
    return amendTurn(event, record, { ...atWork(record, event), ...entered });
  });
}

/** Notes that what an earlier event named as `started` has ended. */
export function noteFinished(event: TurnEvent, finished: string): Promise<void> {
  return withWorkLock(event.root, () => {
    const record = turnInForce(event);
    const { running = [] } = record.turn;
    if (running.includes(finished)) amendTurn(event, record, { running: running.filter((each) => each !== finished) });
  });
}
