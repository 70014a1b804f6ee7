import { argumentsOf, nameOf, resultsOf, type SourceFile, type SyntaxNode, statementsOf } from "@counterfoil/syntax";
import type { TestResult } from "@counterfoil/trial";
import type { ChangeText } from "../reading/change.js";
import { coreOf } from "../reading/code.js";
import { type Context, comesFrom, type Definition, type Experiment, inOrder, type TestFinding } from "./experiment.js";
import { isCrash } from "./failures.js";
import type { Unit } from "./units.js";

interface NewTest {
  source: SourceFile;
  definition: Definition;
  results: TestResult[];
}

/** Fewer mutants than this say too little about a test. */
const ENOUGH = 2;

/** Tests whose name and body are both new, and that hold no other test. */
function newTests({ files }: ChangeText, head: readonly TestResult[]): NewTest[] {
  const bodies = new Set(files.flatMap(({ old }) => old?.tests ?? []).map(({ fingerprint }) => fingerprint));
  return files.flatMap(({ old, now: source }) => {
    const names = new Set(old?.tests.map((test) => test.names.join("\n")));
    const holdsOthers = (test: Definition) =>
      source?.tests.some((other) => other !== test && other.nodes.some((node) => test.nodes.at(-1)?.contains(node)));
    return (source?.tests ?? []).flatMap((definition) => {
      const isNew = !bodies.has(definition.fingerprint) && !names.has(definition.names.join("\n"));
      if (!source || !isNew || holdsOthers(definition)) return [];
      return { source, definition, results: head.filter((result) => comesFrom(result, source, definition)) };
    });
  });
}

function findings({ source: { path }, definition: { line }, results }: NewTest, why: string): TestFinding[] {
  return results.map(({ id }) => ({
    code: "test_hollow",
    severity: "warning",
    path,
    line,
    test: id,
    message: `${id} ${why}`,
  }));
}

/** New tests that are seen to check nothing, with no run. */
export function bornHollow(change: ChangeText, head: readonly TestResult[]): TestFinding[] {
  return newTests(change, head).flatMap((test) => {
    const { definition, results } = test;
    const neverRuns = definition.skipped || definition.nodes.some(({ text }) => /^@.*\bxfail(\(reason|$)/.test(text));
    if (neverRuns && results.every(({ outcome }) => outcome === "skipped"))
      return findings(test, "is new, and is skipped from the start");
    const func = definition.nodes.at(-1)?.all("function")[0];
    const used = func?.child("body")?.all("identifier") ?? [];
    const onlyAsserts = used.every(({ text }) =>
      /^(self|t|assert\w*!?|expect|ok|pass|end|(strict|deep)?Equal|equal|to[A-Z]\w+|Log)$/.test(text),
    );
    const hasFixtures =
      test.source.language === "python" && !/^\((self)?\)$/.test(func?.child("parameters")?.text ?? "");
    return func && onlyAsserts && !hasFixtures ? findings(test, "is new, and runs none of the project's code") : [];
  });
}

/** A test that fails on the base has shown that it can fail, unless it failed only because a new name was missing. */
function failsOnBase({ results }: NewTest, subject: Unit[], { newTestsOnBase, changed }: Context): boolean {
  const needsNewName = changed.some(({ unit, isNew }) => isNew && subject.includes(unit));
  return newTestsOnBase.some(
    (result) =>
      result.outcome === "failed" &&
      results.some(({ id }) => id === result.id) &&
      !(isCrash(result) && (needsNewName || /unexpected keyword|positional argument/.test(result.message ?? ""))),
  );
}

const FAILS_OUTRIGHT = /^(\w+\.(fail|Error|Fatal|Fail)\w*\(|assert False|raise |throw |panic)/;

/** The loop that ends a test, if all that comes before it only prepares values. */
function closingLoop({ definition }: NewTest): SyntaxNode | undefined {
  const func = definition.nodes.at(-1)?.all("function")[0];
  const statements = func ? statementsOf(func).map(coreOf) : [];
  const last = statements.at(-1);
  const prepares = (node: SyntaxNode) =>
    (node.kind === "assignment" || node.parts[0]?.kind === "assignment") &&
    !/assert|expect|must|require\./i.test(node.text);
  const isForEach = last?.kind === "call" && nameOf(last) === "forEach";
  const loop = isForEach ? argumentsOf(last)[0] : last?.kind === "loop" ? last : undefined;
  // A loop that fails for every item is a way to assert that there is none.
  const expectsNoItem = loop && statementsOf(loop.child("body") ?? loop).some(({ text }) => FAILS_OUTRIGHT.test(text));
  return statements.slice(0, -1).every(prepares) && !expectsNoItem ? loop : undefined;
}

/** Whether all of a test's assertions are in a loop that has no items. */
async function loopsOverNothing(test: NewTest, { lab, touched }: Context): Promise<boolean> {
  const node = closingLoop(test);
  const result = node && (await lab.trip({ source: test.source, node }, "new", touched));
  return result?.caught === false && test.results.every(({ id }) => result.passed.some((each) => each.id === id));
}

export const hollowTests: Experiment = async function* (context) {
  const { change, lab, units, changed, seed, head, touched } = context;
  const tests = newTests(change, head).filter(({ results }) => results.some(({ outcome }) => outcome === "passed"));
  for (const test of tests) {
    const levels = await units.reachedFrom(test.source, test.definition.nodes);
    if (levels.length === 0 || failsOnBase(test, levels[0] ?? [], context)) continue;
    if (await loopsOverNothing(test, context)) {
      yield* findings(test, "is new, and checks nothing: its assertions are in a loop that has no items");
      continue;
    }
    const own = changed.map(({ unit }) => unit).filter((unit) => levels.flat().includes(unit));
    // A test can reach changed code in ways that names do not show, so all changed code is tried last.
    const ranks = [own, ...levels, changed.map(({ unit }) => unit)];
    const isOwn = ({ id }: TestResult) => test.results.some((result) => result.id === id);
    const [crashes, asserted] = [new Set<Unit>(), new Set<Unit>()];
    let [survived, cleared] = [0, false];
    for (const { mutant, unit } of inOrder(ranks, seed)) {
      const { failed, passed } = await lab.plant(mutant, unit, "new", touched);
      if (failed.some((result) => !isCrash(result))) asserted.add(unit);
      if (failed.some(isOwn)) crashes.add(unit);
      else if (passed.some(isOwn)) survived++;
      // A crash counts as a catch for a smoke test of old code, and for a function that returns nothing.
      const crashCounts = (each: Unit) =>
        own.length === 0 || (own.includes(each) && (asserted.has(each) || resultsOf(each.node).length === 0));
      cleared = failed.some((result) => isOwn(result) && !isCrash(result)) || [...crashes].some(crashCounts);
      if (cleared) break;
    }
    if (cleared || survived < ENOUGH) continue;
    const names = [...new Set((own.length > 0 ? own : (levels[0] ?? [])).map(({ name }) => name))]
      .slice(0, 3)
      .join(", ");
    const proviso = crashes.size > 0 ? " that did not make the code crash" : "";
    yield* findings(
      test,
      `is new, and still passed with each of ${survived} mutants${proviso}, planted in and around ${names}`,
    );
  }
};
