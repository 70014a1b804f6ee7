import { createMatcher, createReach, type Matcher } from "./matcher.js";
import { type NearMiss, nearDeclared, nearDenied } from "./near-misses.js";

export interface ScopeRules {
  /** Absent or null allows all that is not denied. An empty list allows nothing. */
  declare?: readonly string[] | null;
  deny?: readonly string[];
}

export type Judgement = "allowed" | "undeclared" | "denied";

export interface Scope {
  /** False when nothing was declared or denied, so that there is no promise to keep. */
  promised: boolean;
  judge(path: string): Judgement;
  /** The worst that `judge` could say of a path in this folder, for one that could not be looked into. */
  judgeWithin(folder: string): Judgement;
  /** Advice for a path that a pattern only just misses: an undeclared one by `declare`, an allowed one by `deny`. */
  hint(path: string): string | undefined;
}

/** Throws a `UsageError` with the code `invalid_pattern`. */
export function createScope({ declare, deny = [] }: ScopeRules): Scope {
  const isDeclared = declare ? createMatcher(declare) : () => true;
  const isDenied = createMatcher(deny);
  const judge = (path: string) => (isDenied(path) ? "denied" : isDeclared(path) ? "allowed" : "undeclared");
  let nearMisses: Record<Judgement, NearMiss[]> | undefined;
  let reachesDenied: Matcher | undefined;
  return {
    promised: Boolean(declare) || deny.length > 0,
    judge,
    judgeWithin(folder) {
      reachesDenied ??= createReach(deny);
      if (reachesDenied(folder)) return "denied";
      // No pattern spells this name, so only one that takes in everything there can match it.
      const strangers = ["\0", "\0\0/\0\0\0"].map((name) => (folder === "." ? name : `${folder}/${name}`));
      return strangers.every(isDeclared) ? "allowed" : "undeclared";
    },
    hint(path) {
      nearMisses ??= { undeclared: nearDeclared(declare ?? []), allowed: nearDenied(deny), denied: [] };
      return nearMisses[judge(path)].find(({ matches }) => matches(path))?.advice;
    },
  };
}
