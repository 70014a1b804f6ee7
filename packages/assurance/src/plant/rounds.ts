// Plants mutants for many oracles at once, so that the runs are few however many the oracles are.
import { groupBy } from "@counterfoil/core";
import type { Mutant } from "@counterfoil/mutate";
import { isAssertionFailure } from "@counterfoil/runners";
import type { Suite, TestResult } from "@counterfoil/trial";
import type { Bench } from "../observe/bench.js";
import { once } from "../project.js";
import { headline } from "../wording.js";
import type { ProductCode } from "./product-code.js";
import { type Candidate, reachOf } from "./reach.js";
import { type Lab, type Run, type Runs, runsOf } from "./runs.js";
import { Search, type Subject } from "./search.js";

/** One mutant, and the searches that are waiting to try it. */
interface Planting extends Candidate {
  searches: Search[];
}

/** Gives each subject a mutant that its assertions catch, or the reason why it has none. */
export async function plantMutants(
  bench: Bench,
  code: ProductCode,
  suite: Suite,
  subjects: readonly Subject[],
  onDone: (count: number) => void,
): Promise<void> {
  const lab = { bench, code, suite };
  // Criteria are often cited together, and then one search serves them all.
  const alike = groupBy(subjects, (subject) =>
    JSON.stringify([subject.within, passingTests(subject).map(({ id }) => id)]),
  );
  const served = new Map<Search, Subject[]>();
  for (const [subject, ...others] of alike.values()) {
    if (!subject) continue;
    const tests = passingTests(subject);
    served.set(new Search(lab, subject, tests, await reachOf(code, tests)), others);
  }
  while (served.size > 0) {
    for (const search of served.keys()) await search.advance();
    await plant(lab, nextRound([...served.keys()].filter(({ isOver }) => !isOver)));
    for (const [search, others] of [...served].filter(([{ isOver }]) => isOver)) {
      const { baseline: _, ...found } = search.subject.runs;
      for (const { runs } of others) Object.assign(runs, found);
      served.delete(search);
      onDone(1 + others.length);
    }
  }
}

function passingTests({ oracle, runs: { baseline } }: Subject): TestResult[] {
  return baseline ? oracle.testsIn(baseline).filter(({ outcome, group }) => outcome === "passed" && !group) : [];
}

/** Mutants of which each search's tests reach one and no more. */
function nextRound(open: Search[]): Planting[] {
  const round: Planting[] = [];
  const crowd = open.filter(({ needsSolitude }) => !needsSolitude);
  for (const search of crowd.length > 0 ? crowd : open) {
    if (!search.next) continue;
    const { mutant, unit } = search.next;
    const others = round.filter((each) => each.mutant !== mutant);
    const clashes = (other: Planting) =>
      crowd.length === 0 ||
      search.reaches(other.unit) ||
      overlap(mutant, other.mutant) ||
      other.searches.some((each) => each.reaches(unit));
    if (others.some(clashes)) continue;
    const same = round.find((each) => each.mutant === mutant);
    if (same) same.searches.push(search);
    else round.push({ mutant, unit, searches: [search] });
  }
  return round;
}

const overlap = (one: Mutant, other: Mutant) =>
  one.path === other.path && one.start < other.end && other.start < one.end;

/**
 * Plants each half of a round, and runs the whole round's tests on both. A test has caught its mutant only if it
 * fails on its own half and passes on the other, which for a lone mutant is the unchanged tree.
 */
async function plant(lab: Lab, round: Planting[]): Promise<void> {
  const middle = Math.ceil(round.length / 2);
  const halves = [round.slice(0, middle), round.slice(middle)] as const;
  const searches = round.flatMap((each) => each.searches);
  const runs = once((half: Planting[]) =>
    runsOf(
      lab,
      half.map(({ mutant, unit }) => ({ ...mutant, unit })),
      searches,
    ),
  );
  const isAlone = round.length === 1;
  for (const [own, other] of [halves, [halves[1], halves[0]] as const]) {
    const unsettled: Planting[] = [];
    for (const planting of own) {
      const waiting: Search[] = [];
      for (const search of planting.searches)
        if (!(await settle(lab, search, planting.mutant, runs(own), runs(other), isAlone))) waiting.push(search);
      if (waiting.length > 0) unsettled.push({ ...planting, searches: waiting });
    }
    if (unsettled.length > 0) await plant(lab, unsettled);
  }
}

/** False if other mutants may have hidden the answer, so that this one must be tried among fewer. */
async function settle(lab: Lab, search: Search, mutant: Mutant, own: Runs, other: Runs, isAlone: boolean) {
  const first = await own(0);
  const catcher = await catcherIn(lab, search, first);
  if (!catcher) {
    const outcomes = search.outcomesIn(first);
    if (outcomes.has(undefined) && !isAlone) return false;
    search.spend(search.allPassIn(first) ? "survived" : "crashed", first.run);
    return true;
  }

  const control = await other(0);
  if (!search.allPassIn(control)) {
    if (isAlone) await doubtSelection(search, other);
    else if (search.outcomesIn(control).has("failed")) Object.assign(search, { needsSolitude: true, isInDoubt: true });
    else return false;
    return true;
  }
  for (let attempt = 1; attempt <= search.repeats; attempt++) {
    const again = await own(attempt);
    if (await catcherIn(lab, search, again)) continue;
    search.isInDoubt = true;
    search.spend(search.allPassIn(again) ? "survived" : "crashed", again.run);
    return true;
  }

  const { redactor } = lab.bench;
  const { path, line, start, end } = mutant;
  const [description = "", replacement = "", test = ""] = [mutant.description, mutant.replacement, catcher.id].map(
    (text) => redactor.text(text),
  );
  const caught = { path, line, description, start, end, replacement, test, message: headline(catcher.message) };
  Object.assign(search.subject.runs, { falsified: first.run, caught: { ...caught, planted_with: first.edits - 1 } });
  return true;
}

/** The tests failed with no mutant at all. If they do so again, they may only miss the others of their file. */
async function doubtSelection(search: Search, unchanged: Runs): Promise<void> {
  if (!search.needsWholeFiles && !search.allPassIn(await unchanged(1))) search.needsWholeFiles = true;
  else {
    const message = `${search.tests[0]?.id} passed, and then failed with no mutant; it is flaky, or depends on other tests`;
    search.subject.runs.obstacle = { cause: "oracle_unsteady", message };
  }
}

async function catcherIn({ code }: Lab, { tests }: Search, { run, results }: Run): Promise<TestResult | undefined> {
  if (run.problem || run.exitCode === 0) return undefined;
  for (const { id, file } of tests) {
    const result = run.cutFiles?.includes(file ?? "") ? undefined : results.get(id);
    if (result && isAssertionFailure(result) && !(await code.isCrash(result))) return result;
  }
  return undefined;
}
