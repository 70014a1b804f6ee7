import { createMatcher } from "@counterfoil/scope/internal";
import type { TestResult } from "@counterfoil/trial";

/** Where the parts of a test id meet: after its file, a group, or a runner's project. */
const START = String.raw`(?:^|::| > |^\[[^\]]*\] )`;
/** A part may also be followed by its parameters, or by the number that tells tests of the same name apart. */
const END = String.raw`(?:$|::| > |\[| #\d+$)`;

/** Matches whole parts of an id, so that `test_a` never waives `test_ab`. */
export function createWaiver(pattern: string): (id: string) => boolean {
  const literals = pattern.split(/\*+/).map((text) => text.replace(/[\\^$.+?()[\]{}|]/g, "\\$&"));
  const expression = new RegExp(START + literals.join(".*") + END, "s");
  return (id) => expression.test(id);
}

/** Whether any of the patterns names a test: by its id, by its file and names, or by the TAP ids of its assertions. */
export function createTestMatcher(
  patterns: readonly string[],
): (test: Partial<TestResult> & { id: string }) => string[] {
  const waivers = patterns.map((pattern) => ({ pattern, matches: createWaiver(pattern) }));
  const naming = (id: string) => waivers.filter(({ matches }) => matches(id)).map(({ pattern }) => pattern);
  return ({ id, file, names = [], runner, assertionIds = [] }) => {
    const byName = [id, ...(runner && file ? [`${file}::${names.join(" > ")}`] : [])].flatMap(naming);
    const byAssertions = assertionIds.map(naming);
    return [...new Set([...byName, ...(byAssertions.every(({ length }) => length > 0) ? byAssertions.flat() : [])])];
  };
}

/** A pattern for `--accept` may be meant for tests, and so need not be a valid one for paths. */
export function matchesPath(pattern: string, path: string): boolean {
  try {
    return createMatcher([pattern])(path) || createWaiver(pattern)(path);
  } catch {
    return false;
  }
}
