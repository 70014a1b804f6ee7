// Can a new test fail? It can if one of its own checks catches a mutant.
import { basename, dirname } from "node:path/posix";
import { inParallel } from "@counterfoil/core/internal";
import { isCaught, isMissed, keyOf, LANES, type Planting, type Subject } from "@counterfoil/experiment/internal";
import type { Mutant } from "@counterfoil/mutate";
import { isAssertionFailure } from "@counterfoil/runners/internal";
import {
  argumentsOf,
  languageOf,
  nameOf,
  resultsOf,
  type SourceFile,
  type SyntaxNode,
  statementsOf,
} from "@counterfoil/syntax/internal";
import type { TestResult } from "@counterfoil/trial";
import type { Evidence } from "../evidence/evidence.js";
import { type ChangeText, isProduct } from "../reading/change.js";
import { coreOf } from "../reading/code.js";
import type { Definition, EditedTest } from "./edited-test.js";
import { byKey, successorOf } from "./edited-tests.js";
import { type Context, comesFrom, type TestFinding, wordsIn } from "./experiment.js";
import type { ChangedUnit } from "./new-logic.js";
import { helpersOf } from "./support.js";

export interface NewTest {
  source: SourceFile;
  definition: Definition;
  results: TestResult[];
  /** It is an old test that now expects something else. */
  isEdited?: boolean;
}

/** Fewer mutants than this say too little about a test. */
const ENOUGH = 2;
const MAX_WAITS = 2;
/** The words of assertion libraries. A test that has no other word calls nothing. */
const ASSERTING =
  /^(self|t|assert(_eq|_ne)?!?|assert(Equal|True|False)|expect|ok|pass|end|(strict|deep)?Equal|equal|to(Be|Equal|BeTruthy)|Log)$/;
/** The compiler runs these checks, and mutants keep every type. */
const CHECKS_TYPES =
  /\b(expectTypeOf|assertType|expectType|expectError|expectAssignable|assert_type|reveal_type)\b|@ts-expect-error|\bsatisfies\b|\b(Expect|Assert)<|^\s*type \w+ =/m;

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

function findings({ source: { path }, definition: { line }, results, isEdited }: NewTest, why: string): TestFinding[] {
  return results.map(({ id }) => ({
    code: "test_hollow",
    severity: "warning",
    path,
    line,
    test: id,
    message: `${id} ${isEdited ? "was edited, and now" : "is new, and"} ${why}`,
  }));
}

/** New tests that are seen to check nothing, with no run. */
export function bornHollow(change: ChangeText, head: readonly TestResult[]): TestFinding[] {
  return newTests(change, head).flatMap((test) => {
    const { definition, results } = test;
    const neverRuns = definition.skipped || definition.nodes.some(({ text }) => /^@.*\bxfail(\(reason|$)/.test(text));
    if (neverRuns && results.every(({ outcome }) => outcome === "skipped"))
      return findings(test, "is skipped from the start");
    const func = definition.nodes.at(-1)?.all("function")[0];
    const used = func?.child("body")?.all("identifier") ?? [];
    const own = new Set(test.source.root.all("function").map(nameOf));
    const onlyAsserts = used.every(({ text }) => ASSERTING.test(text) && !own.has(text));
    const hasFixtures =
      test.source.language === "python" && !/^\((self)?\)$/.test(func?.child("parameters")?.text ?? "");
    return func && onlyAsserts && !hasFixtures ? findings(test, "runs none of the project's code") : [];
  });
}

/** The tests to try: each edited one that may have been gutted and, with `all`, each new one. */
export function doubtfulTests({ text, runs }: Evidence, edited: readonly EditedTest[], all: boolean): NewTest[] {
  const head = runs.head.tests ?? [];
  const rewritten = edited.flatMap((test): NewTest[] => {
    const [source, definition] = [test.cause.now, successorOf(test)];
    if (test.outcome !== "expects_something_else" || !test.direct || !source || !definition) return [];
    const own = {
      source,
      definition,
      isEdited: true,
      results: head.filter((result) => comesFrom(result, source, definition)),
    };
    return failuresOnBase(own, runs.base_with_tests.tests).some(isAssertionFailure) ? [] : [own];
  });
  const added = all ? newTests(text, head) : [];
  return [...rewritten, ...added].filter(
    ({ results, definition }) =>
      results.some(({ outcome }) => outcome === "passed") && !CHECKS_TYPES.test(definition.nodes.at(-1)?.text ?? ""),
  );
}

const failuresOnBase = ({ results }: NewTest, onBase: readonly TestResult[] | null) =>
  onBase?.filter(({ id, outcome }) => outcome === "failed" && results.some((result) => result.id === id)) ?? [];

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

/** Whether all of a test's assertions are in a loop that has no items: it passes even if the loop's body fails. */
async function loopsOverNothing(test: NewTest, own: TestResult[], { experiment, now }: Context): Promise<boolean> {
  const body = closingLoop(test)?.child("body");
  const [first] = body?.kind === "block" ? statementsOf(body) : [];
  if (!first) return false;
  const { path, text, mutation } = test.source;
  const indent = /^\s*/.exec(text.slice(text.lastIndexOf("\n", first.start) + 1))?.[0];
  const failing = `${text.slice(0, first.start)}${mutation.failing}\n${indent}${text.slice(first.start)}`;
  return isMissed(await experiment.confirm(now, { texts: { [path]: failing } }, own));
}

/** Whether a test that runs no function may still check something: a class, a constant, data, or code with no grammar. */
async function checksOtherThings(test: NewTest, subject: Subject, { evidence }: Context): Promise<boolean> {
  const text = [...test.definition.nodes, ...helpersOf(test.source, test.definition, true)]
    .map((node) => node.text)
    .join("\n");
  if (wordsIn(text).some((word) => subject.definesValue(word))) return true;
  const strings = test.source.root
    .all("string")
    .map((node) => node.text)
    .join("\n");
  const isNamed = (path: string) =>
    strings.includes(basename(path)) ||
    (dirname(path) !== "." && new RegExp(`["'/]${wordsIn(basename(dirname(path))).join("\\W")}/?["']`).test(strings));
  const isOther = (path: string) => !evidence.isTest(path) && !(languageOf(path) && isProduct({ path, isTest: false }));
  return (await evidence.text.head.paths()).some((path) => isOther(path) && isNamed(path));
}

export async function hollowTests(
  context: Context,
  doubtful: NewTest[],
  changed: ChangedUnit[],
): Promise<TestFinding[]> {
  const { experiment, now, evidence } = context;
  const runnable = byKey(now.tests);
  const tests = new Map(
    doubtful.map((test) => [test, test.results.flatMap((result) => runnable.get(keyOf(result)) ?? [])]),
  );
  const asked = [...new Set([...tests.values()].flat())];
  const subject = asked.length > 0 ? await experiment.survey(now, asked) : undefined;
  if (!subject || subject.unparsed) return [];

  const found: TestFinding[] = [];
  const open = new Map<NewTest, TestResult[]>();
  for (const [test, own] of tests) {
    const runsCode = own.some((each) => subject.runsCode(each));
    // A test that fails on the base has shown that it can fail, unless it failed only because a new name was missing.
    const needsNewName = changed.some(
      ({ name, isNew }) => isNew && own.some((each) => subject.namesOf(each).includes(name)),
    );
    const isProof = (failure: TestResult) =>
      isAssertionFailure(failure) ||
      !(needsNewName || /unexpected keyword|positional argument/.test(failure.message ?? ""));
    if (own.length === 0 || own.some((each) => subject.failureOf(each) !== undefined)) continue;
    if (
      runsCode
        ? failuresOnBase(test, evidence.runs.base_with_tests.tests).some(isProof)
        : await checksOtherThings(test, subject, context)
    )
      continue;
    if (await loopsOverNothing(test, own, context))
      found.push(...findings(test, "checks nothing: its assertions are in a loop that has no items"));
    else open.set(test, own);
  }

  const planting =
    open.size > 0 ? await experiment.plant(subject.mutants, [[now, [...open.values()].flat()]], subject) : undefined;
  if (!planting) return found;
  const verdicts = await inParallel([...open], LANES, async ([test, own]) => {
    const why = await whyHollow(context, { subject, planting, changed }, own);
    return why && !experiment.isOutOfTime ? findings(test, why) : [];
  });
  await planting.close();
  return [...found, ...verdicts.flat()];
}

async function whyHollow(
  { experiment, now }: Context,
  { subject, planting, changed }: { subject: Subject; planting: Planting; changed: ChangedUnit[] },
  own: TestResult[],
): Promise<string | undefined> {
  if (own.some((test) => planting.failureOf(now, test) !== undefined)) return undefined;
  const reaching = (mutant: Mutant) => planting.reaching(now, mutant).filter((test) => own.includes(test));
  const unitOf = ({ path, start }: Mutant) =>
    changed.find(({ source, node }) => source.path === path && node.start <= start && start < node.end);
  const mutants = await planting.likeliest(now, own);
  const isChanged = (mutant: Mutant) => unitOf(mutant) !== undefined && reaching(mutant).length > 0;
  const runsChange = mutants.some(isChanged);
  const survivors: Mutant[] = [];
  let [crashes, waits] = [false, 0];
  for (const mutant of [...mutants.filter(isChanged), ...mutants.filter((each) => !isChanged(each))]) {
    const [seen, unit] = [reaching(mutant), unitOf(mutant)];
    const attempt = (pace?: "patient") =>
      planting.try(now, mutant, seen.length > 0 ? seen : own, { untilAsserted: true, pace });
    let result = await attempt();
    // The mutant may only have made the code wait, and an assertion would then have failed.
    if (result.outcome === "hung" && waits++ < MAX_WAITS) result = await attempt("patient");
    // A crash counts as a catch for a smoke test of old code, and for a function that returns nothing.
    const crashCounts = seen.length > 0 && (!runsChange || (unit !== undefined && resultsOf(unit.node).length === 0));
    if (result.outcome === "asserted" || result.outcome === "untried" || (isCaught(result) && crashCounts))
      return undefined;
    if (isCaught(result)) crashes = true;
    else if (result.outcome === "survived") survivors.push(mutant);
  }
  if (!own.some((test) => subject.runsCode(test))) return "runs none of the project's code";
  if (!survivors[0] || survivors.length < ENOUGH || !isMissed(await experiment.confirm(now, survivors[0], own)))
    return undefined;
  const names = [...new Set(survivors.flatMap(({ subject: name }) => name ?? []))].slice(0, 3).join(", ");
  return `passes with each of ${survivors.length} mutants${crashes ? " that do not make the code crash" : ""}, planted in ${names || "the code that it runs"}`;
}
