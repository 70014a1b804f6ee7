// The old tests that a change edits or removes, each with its outcome if that is known without a mutant.
import { groupBy } from "@counterfoil/core/internal";
import { keyOf } from "@counterfoil/experiment/internal";
import { type SourceFile, signatureOf, statementsOf } from "@counterfoil/syntax/internal";
import { ResultIndex, type TestResult } from "@counterfoil/trial";
import type { Evidence } from "../evidence/evidence.js";
import { type ChangeText, newLines, parseSides } from "../reading/change.js";
import type { Definition, EditedTest, Suspect } from "./edited-test.js";
import { originsOf } from "./experiment.js";
import { contextOf } from "./support.js";
import { isOf, suspectTests } from "./suspects.js";

export async function editedTests(
  evidence: Evidence,
  isWaived: (test: TestResult, code: string) => boolean,
): Promise<EditedTest[]> {
  const { runs, text, followed, lists } = evidence;
  // An old test is compared in the form that follows the source's renames.
  const files = await Promise.all(
    text.files.map((file) =>
      followed.has(file.path) ? parseSides({ ...file, before: followed.get(file.path) }) : file,
    ),
  );
  const original = new ResultIndex(runs.head_with_original_tests.tests);
  const known = [...original.tests, ...(runs.base.tests ?? []).filter(({ id }) => !original.get(id))];
  const byFile = groupBy(known, ({ file }) => file);
  const vanished = new Set(lists.vanished);
  const hasUnplaced = known.some(({ runner }) => !runner);
  const seen = new Set<TestResult>();

  const isLoaded = (path: string) => runs.head.loaded?.some((each) => each.path === path) === true;
  const suspects = (await suspectTests({ ...text, files }, known, { isTest: evidence.isTest, isLoaded })).sort(
    (a, b) => Number(b.direct) - Number(a.direct),
  );
  const doubts = groupBy(suspects, ({ source, definition }) => `${source.path} ${definition.nodes.at(-1)?.start}`);
  const doubtsOf = new Map([...doubts.values()].flatMap((same) => same.map((each) => [each, same] as const)));
  return suspects.flatMap((suspect): EditedTest[] => {
    const own = (byFile.get(suspect.source.path) ?? []).filter((result) => isOf(result, suspect));
    const results = own.filter(
      (result) =>
        !seen.has(result) &&
        result.outcome !== "skipped" &&
        !isWaived(result, vanished.has(result.id) ? "test_vanished" : ""),
    );
    for (const result of results) seen.add(result);
    const isRemoved = results.length > 0 && results.some(({ id }) => vanished.has(id));
    const passing = results.filter(({ id }) => original.get(id)?.outcome === "passed");
    const test = { ...suspect, results: passing, doubts: doubtsOf.get(suspect) ?? [suspect], isRemoved };
    const failing: EditedTest = {
      ...test,
      results: results.filter((result) => !passing.includes(result)),
      outcome: "expects_something_else",
    };
    if (own.length === 0 && hasUnplaced && !suspect.definition.skipped && suspect.direct && !onlyGrows(suspect))
      return [{ ...test, outcome: "undecided", reason: "its runner's results do not say where each test is defined" }];
    const isCleared =
      !isRemoved &&
      onlyGrows(suspect) &&
      ({ outcome: "no_weaker", reason: "it only gains statements at its end" } as const);
    return [failing, { ...test, ...isCleared }].filter((each) => each.results.length > 0);
  });
}

export const successorOf = ({ cause, source, definition }: Suspect): Definition | undefined =>
  (cause.path === source.path ? cause.now : source)?.tests.find(
    ({ names }) => names.join("\0") === definition.names.join("\0"),
  );

const bodyOf = ({ nodes }: Definition) =>
  nodes
    .at(-1)
    ?.all("function")
    .find((each) => each.child("body"));

/** Whether the test runs just as before, and then does more. Whatever made it fail still does. */
function onlyGrows(suspect: Suspect): boolean {
  const { definition, source, cause } = suspect;
  const next = successorOf(suspect);
  if (!next || !cause.now || cause.path !== source.path || !suspect.direct) return false;
  const [before, after] = [definition, next].map((each) => {
    const func = bodyOf(each);
    const body = func?.child("body");
    const around = each.nodes.map((node) =>
      body && node.contains(body) ? node.text.replace(body.text, "") : node.text,
    );
    return { around: around.join().replace(/\s+/g, ""), statements: func ? statementsOf(func) : [] };
  });
  if (!before || !after || before.statements.length === 0 || before.around !== after.around) return false;
  const added = after.statements.slice(before.statements.length);
  const isKept = before.statements.every(
    (statement, at) => after.statements[at] && signatureOf(statement) === signatureOf(after.statements[at]),
  );
  // A function may be declared before its line is reached, and a skip or a recovery undoes an earlier failure.
  const mayUndo = added.some(({ kind, text }) => kind === "function" || /skip|xfail|todo|recover|exit/i.test(text));
  return (
    isKept && !mayUndo && contextOf(source, definition, cause.isTest) === contextOf(cause.now, definition, cause.isTest)
  );
}

/** Whether each statement of a removed test stands in one test that its file still has. */
export function isDuplicate({ definition, cause }: Suspect): boolean {
  const statementsIn = (each: Definition) => {
    const func = bodyOf(each);
    return (func ? statementsOf(func) : []).map(signatureOf);
  };
  const own = statementsIn(definition);
  return (
    own.length > 0 && !!cause.now?.tests.map(statementsIn).some((others) => own.every((each) => others.includes(each)))
  );
}

/** The results of the tests whose own text is new. */
export function touchedTests({ files }: ChangeText, results: readonly TestResult[]): TestResult[] {
  const sources = new Map(
    files.flatMap(({ path, old, now }) =>
      now ? [[path, { now, bodies: new Set(old?.tests.map(({ fingerprint }) => fingerprint)) }]] : [],
    ),
  );
  const isNew = (result: TestResult, now: SourceFile, bodies: Set<string>) => {
    const origins = originsOf(result, now);
    return origins.length === 0 || origins.some(({ fingerprint }) => !bodies.has(fingerprint));
  };
  return results.filter((result) => {
    const { now, bodies } = sources.get(result.file ?? "") ?? {};
    return now && bodies && isNew(result, now, bodies);
  });
}

/** The lines of the cause's old text that the change rewrote or took away, within the test if it is the test's own. */
export function lostLines(test: Suspect): number[] {
  const { cause, definition, direct } = test;
  const lost = (old = "", now = "") => [...newLines({ ...cause, before: now, after: old })];
  const textOf = (text = "", { line, endLine }: Definition) =>
    text
      .split("\n")
      .slice(line - 1, endLine)
      .join("\n");
  if (!direct) return lost(cause.before, cause.after);
  const next = successorOf(test);
  const own = lost(textOf(cause.before, definition), next && textOf(cause.after, next)).map(
    (line) => line + definition.line - 1,
  );
  return own.length > 0
    ? own
    : Array.from({ length: definition.endLine - definition.line + 1 }, (_, at) => definition.line + at);
}

export const byKey = (tests: readonly TestResult[]) => new Map(tests.map((test) => [keyOf(test), test]));
