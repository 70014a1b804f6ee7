import { createMatcher, type Matcher } from "./matcher.js";

/** A wider pattern that the user may have meant. */
export interface NearMiss {
  matches: Matcher;
  advice: string;
}

export function nearDeclared(patterns: readonly string[]): NearMiss[] {
  return widened(patterns, inSubfolders, (wider, pattern) => {
    return `* stays within one folder; to take in subfolders, write ${wider} for ${pattern}`;
  });
}

/** Those who write patterns as in .gitignore expect them to hold at any depth, and beneath what they match. */
export function nearDenied(patterns: readonly string[]): NearMiss[] {
  const widen = (pattern: string) => {
    const bare = pattern.trim().replace(/\/$/, "");
    // With an empty choice, as in `{a,}`, the form for any depth would match everything.
    const anywhere = /\/|[{,][,}]/.test(bare) ? [] : [`**/${bare}`, `**/${bare}/**`];
    return bare === "" ? [] : [...inSubfolders(pattern), `${bare}/**`, ...anywhere];
  };
  return widened(patterns, widen, (wider, pattern) => `to deny that too, write ${wider} for ${pattern}`);
}

function inSubfolders(pattern: string): string[] {
  const cut = pattern.lastIndexOf("/") + 1;
  const name = pattern.slice(cut);
  return !name.includes("*") || name === "**" ? [] : [pattern.slice(0, cut) + (name === "*" ? "**" : `**/${name}`)];
}

function widened(
  patterns: readonly string[],
  widen: (pattern: string) => string[],
  advise: (wider: string, pattern: string) => string,
): NearMiss[] {
  return patterns.flatMap((pattern) =>
    widen(pattern).flatMap((wider) => {
      try {
        return [{ matches: createMatcher([wider]), advice: advise(wider, pattern) }];
      } catch {
        // A pattern that we would refuse is no advice.
        return [];
      }
    }),
  );
}
