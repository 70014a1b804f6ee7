import { realLocation, relativeInside } from "@counterfoil/core";
import { createMatcher, createScope } from "@counterfoil/scope";
import type { Rules } from "../rules.js";
import { withWorkLock, writeRecord } from "./records.js";
import { type TurnEvent, turnInForce } from "./turn-rules.js";

export interface EditRefusal {
  /** Relative to the watched folder. */
  path: string;
  judgement: "undeclared" | "denied";
}

/**
 * Notes that an agent is at work, and says which of the absolute paths that it is about to write are out of scope.
 * The tree is not read, so this takes the same time whatever its size.
 */
export async function refusedEdits(
  event: TurnEvent,
  paths: readonly string[],
): Promise<{ refusals: EditRefusal[]; scope: Rules["scope"] }> {
  const { root, session } = event;
  let record = turnInForce(event);
  if (!record.turn.working.includes(session)) {
    await withWorkLock(root, () => {
      record = turnInForce(event);
      const working = [...new Set([...record.turn.working, session])];
      writeRecord("turn", { ...record, turn: { ...record.turn, working } });
    });
  }
  const rules = record.rules.scope;
  const [scope, isIgnored] = [createScope(rules), createMatcher(rules.ignore)];
  const refusals = [...new Set(paths.map(realLocation))].flatMap((target): EditRefusal[] => {
    const path = relativeInside(root, target);
    if (!path || record.turn.sent_back.includes(path)) return [];
    const judgement = scope.judge(path);
    return judgement === "allowed" || (judgement === "undeclared" && isIgnored(path)) ? [] : [{ path, judgement }];
  });
  return { refusals, scope: rules };
}
