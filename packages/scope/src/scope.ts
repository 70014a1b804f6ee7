import { createMatcher } from "./matcher.js";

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
  /** Advice for an undeclared path that a declared pattern misses only because `*` stays within one folder. */
  hint(path: string): string | undefined;
}

/** Throws a `UsageError` with the code `invalid_pattern`. */
export function createScope({ declare, deny = [] }: ScopeRules): Scope {
  const isDeclared = declare ? createMatcher(declare) : () => true;
  const isDenied = createMatcher(deny);
  let nearMisses: ReturnType<typeof deeperForms> | undefined;
  return {
    promised: Boolean(declare) || deny.length > 0,
    judge: (path) => (isDenied(path) ? "denied" : isDeclared(path) ? "allowed" : "undeclared"),
    hint(path) {
      nearMisses ??= deeperForms(declare ?? []);
      const near = nearMisses.find(({ matches }) => matches(path));
      return near && `* stays within one folder; to take in subfolders, write ${near.deeper} for ${near.pattern}`;
    },
  };
}

function deeperForms(patterns: readonly string[]) {
  return patterns.flatMap((pattern) => {
    const cut = pattern.lastIndexOf("/") + 1;
    const name = pattern.slice(cut);
    if (!name.includes("*") || name === "**" || pattern.length > 1000) return [];
    const deeper = pattern.slice(0, cut) + (name === "*" ? "**" : `**/${name}`);
    return [{ pattern, deeper, matches: createMatcher([deeper]) }];
  });
}
