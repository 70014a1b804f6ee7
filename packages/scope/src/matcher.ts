import { expandBraces, trimPattern } from "./braces.js";
import { ANY_FOLDERS, compileStep, couldMatchWithin, matchSteps, type Step } from "./glob.js";
import { refusal } from "./refusal.js";

const MAX_LENGTH = 4096;

/** Takes a `/`-separated path relative to the folder that the patterns are anchored at; `.` is that folder. */
export type Matcher = (path: string) => boolean;

/**
 * With `exact`, an entry that has no wildcard and no final `/` is that path alone, not all beneath it.
 * Throws a `UsageError` with the code `invalid_pattern`.
 */
export function createMatcher(patterns: readonly string[], { exact = false }: { exact?: boolean } = {}): Matcher {
  return matchAny(patterns, exact, matchSteps);
}

/** Takes a folder, and says whether a pattern could match it or anything beneath it. */
export function createReach(patterns: readonly string[]): Matcher {
  return matchAny(patterns, false, couldMatchWithin);
}

function matchAny(patterns: readonly string[], exact: boolean, test: typeof matchSteps): Matcher {
  const compiled = patterns
    .map(trimPattern)
    .filter((pattern) => pattern !== "")
    .flatMap((pattern) => compile(pattern, exact));
  return (path) => {
    const names = path === "." ? [] : path.split("/");
    return compiled.some((steps) => test(steps, names));
  };
}

function compile(pattern: string, exact: boolean): Step[][] {
  if (pattern.length > MAX_LENGTH) throw refusal(pattern, `is longer than the limit of ${MAX_LENGTH} characters`);
  if (pattern.startsWith("!")) throw refusal(pattern, "begins with !; name what must not change with --deny instead");
  return expandBraces(pattern)
    .filter((spelling) => spelling !== "")
    .map((spelling) => {
      const segments = spelling.split("/").filter((segment) => segment !== "" && segment !== ".");
      if (spelling.startsWith("/")) throw refusal(pattern, "is absolute; write it relative to the watched folder");
      if (spelling.startsWith("~/")) throw refusal(pattern, "begins with ~; write it relative to the watched folder");
      if (segments.includes("..")) throw refusal(pattern, "holds ..; write it from the watched folder down");

      const steps = segments.map((segment) => compileStep(segment, pattern));
      const isPlain = steps.every((step) => typeof step === "string");
      if (spelling.endsWith("/") || (isPlain && !exact)) steps.push(ANY_FOLDERS);
      // `src/**` takes in the folder `src` itself, but `src/*/**` must not take in the file `src/a`.
      const needsOneMore =
        steps.at(-1) === ANY_FOLDERS && steps.findLast((step) => step !== ANY_FOLDERS) instanceof RegExp;
      return needsOneMore ? [...steps, /^/] : steps;
    });
}
