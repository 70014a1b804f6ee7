// Can an oracle fail? It can if one of its own assertions catches a mutant in the code that it runs.
import { inParallel } from "@counterfoil/core/internal";
import {
  type Experiment,
  keyOf,
  LANES,
  type Planting,
  type Proof,
  type Side,
  type Subject,
} from "@counterfoil/experiment/internal";
import { type Mutant, overlap } from "@counterfoil/mutate/internal";
import { isAssertionFailure } from "@counterfoil/runners/internal";
import type { TestResult, TestRun } from "@counterfoil/trial";
import type { Bench } from "../observe/bench.js";
import { isAtOrUnder } from "../observe/bench.js";
import type { Obstacle } from "../observe/falsifier.js";
import type { Oracle, OracleRuns } from "../observe/oracle.js";
import { headline } from "../wording.js";
import type { ProductCode } from "./product-code.js";

export interface Claim {
  oracle: Oracle;
  /** It has a baseline that passes. The search fills in the rest. */
  runs: OracleRuns;
  /** The file or folder in which mutants may be planted, or `.` for anywhere. */
  within: string;
}

/** The claims that share their tests. */
export interface Search {
  tests: TestResult[];
  claims: Claim[];
  /** What its verdict rests on, besides the tests and the code. */
  key: unknown;
  waiting: Mutant[];
  tried: { mutant: Mutant; isCrash: boolean }[];
}

interface Means {
  bench: Bench;
  code: ProductCode;
  experiment: Experiment;
  side: Side;
  subject: Subject;
  planting: Planting;
}

/** What a search came to, as it is kept for the next run. */
export interface Verdict extends Pick<OracleRuns, "caught" | "obstacle"> {
  proof?: Proof;
}

const PLANTABLE = "mutants go in Python, JavaScript, TypeScript, Go, Rust and Java, and not in markup or data";
/** Most tests catch one of their first mutants, and their proof should not wait for a test that catches none. */
const QUICK_TRIES = 8;

/** So many first mutants, tried in one plain run, cost less than trying each behind its switch. */
const WORTH_A_GUESS = 8;

export async function judge(means: Means, searches: Search[], onDone: (count: number) => void): Promise<void> {
  const { experiment, side, planting, bench } = means;
  for (const search of searches) {
    const within = search.claims[0]?.within ?? ".";
    const likeliest = await planting.likeliest(side, search.tests);
    search.waiting = likeliest.filter(({ path }) => within === "." || isAtOrUnder(path, within));
  }
  const isOpen = ({ claims: [first] }: Search) => !first?.runs.caught && !first?.runs.obstacle;
  const isSpent = ({ tried, waiting }: Search) => tried.length >= bench.mostMutants || waiting.length === 0;
  await confirmGuesses(means, searches);
  onDone(searches.filter((search) => !isOpen(search)).flatMap((search) => search.claims).length);
  for (
    let open = searches.filter(isOpen), most = QUICK_TRIES;
    open.length > 0 && !experiment.isOutOfTime;
    most = Infinity
  ) {
    const found = await inParallel(open, LANES, (search) =>
      nextCatch(means, search, Math.min(most, bench.mostMutants)),
    );
    const caught = open.flatMap((search, at) => (found[at] ? { search, mutant: found[at] } : []));
    await Promise.all(rounds(means, caught).map((round) => confirm(means, round)));
    const failed = open.filter((search, at) => !found[at] && isSpent(search) && !experiment.isOutOfTime);
    await inParallel(failed, LANES, (search) => giveUp(means, search));
    onDone(open.filter((search) => !isOpen(search)).flatMap((search) => search.claims).length);
    open = open.filter(isOpen);
  }
}

export function apply(bench: Bench, { claims, tests }: Search, { proof, ...verdict }: Verdict): void {
  for (const { runs } of claims)
    Object.assign(runs, verdict, { falsified: proof && runWith(bench, runs, tests, proof) });
}

async function conclude(means: Means, search: Search, verdict: Verdict, mutant?: Mutant): Promise<void> {
  const { bench, experiment, side, subject } = means;
  const { tests, key } = search;
  const own = new Set(tests.map(keyOf));
  const proof = verdict.proof && {
    ...verdict.proof,
    catchers: verdict.proof.catchers.filter((each) => own.has(keyOf(each))),
  };
  apply(bench, search, { ...verdict, proof });
  await experiment.keep(side, subject, tests, key, { ...verdict, proof }, mutant ? [mutant.path] : []);
}

export function settle(claims: readonly Claim[], obstacle: Obstacle): void {
  for (const { runs } of claims) runs.obstacle = obstacle;
}

const reaching = ({ planting, side }: Means, mutant: Mutant, tests: TestResult[]) => {
  const seen = planting.reaching(side, mutant).filter((test) => tests.includes(test));
  return seen.length === 0 && planting.isStatic(mutant) ? tests : seen;
};

async function asserting({ code }: Means, catchers: TestResult[]): Promise<TestResult | undefined> {
  for (const each of catchers) if (isAssertionFailure(each) && !(await code.isCrash(each))) return each;
  return undefined;
}

async function nextCatch(means: Means, { tests, waiting, tried }: Search, most: number): Promise<Mutant | undefined> {
  const { planting, side, experiment } = means;
  while (tried.length < most && !experiment.isOutOfTime) {
    const mutant = waiting.shift();
    if (!mutant) break;
    const { outcome, catchers } = await planting.try(side, mutant, reaching(means, mutant, tests), {
      untilAsserted: true,
    });
    if (await asserting(means, catchers)) return mutant;
    if (outcome === "survived" || catchers.length > 0) tried.push({ mutant, isCrash: outcome !== "survived" });
  }
  return undefined;
}

type Catch = { search: Search; mutant: Mutant };

/** Mutants that can be confirmed in one run, because each search's tests reach one of them and no more. */
function rounds(means: Means, caught: Catch[]): Catch[][] {
  const clash = (one: Catch, other: Catch) =>
    one.mutant !== other.mutant &&
    (reaching(means, other.mutant, one.search.tests).length > 0 || overlap(one.mutant, other.mutant));
  const all: Catch[][] = [];
  for (const each of caught) {
    const round = all.find((others) => !others.some((other) => clash(each, other) || clash(other, each)));
    if (round) round.push(each);
    else all.push([each]);
  }
  return all;
}

/** Where many tests each run code of their own, their likeliest mutants go straight to the run that confirms. */
async function confirmGuesses(means: Means, searches: Search[]): Promise<void> {
  const guesses = searches.flatMap((search) => {
    const [mutant] = search.waiting;
    // A wrong result is seldom an endless loop, which would spoil the run for all.
    return mutant?.kind === "return_value" && !means.planting.isStatic(mutant) ? { search, mutant } : [];
  });
  const [widest = []] = rounds(means, guesses).sort((a, b) => b.length - a.length);
  if (widest.length >= WORTH_A_GUESS) await confirm(means, widest, { isGuess: true });
}

async function confirm(means: Means, round: Catch[], { isGuess = false } = {}): Promise<void> {
  const { experiment, side, bench } = means;
  const mutants = [...new Set(round.map(({ mutant }) => mutant))];
  const tests = [...new Set(round.flatMap(({ search }) => search.tests))];
  const proof = await experiment.confirm(side, { texts: await experiment.textsOf(...mutants) }, tests, "failure");
  for (const { search, mutant } of round) {
    const catcher = await asserting(
      means,
      proof.catchers.filter((each) => search.tests.some((test) => keyOf(test) === keyOf(each))),
    );
    if (!catcher && isGuess) continue;
    if (!catcher && mutants.length > 1) await confirm(means, [{ search, mutant }]);
    // Switches move a file's lines, so only here is it certain whose assertion failed.
    else if (!catcher && proof.outcome !== "untried") search.tried.push({ mutant, isCrash: proof.catchers.length > 0 });
    if (!catcher) continue;
    const { path, line, start, end } = mutant;
    const [description = "", replacement = "", test = "", message = ""] = [
      mutant.description,
      mutant.replacement,
      catcher.id,
      headline(catcher.message),
    ].map(bench.redactor.text);
    const caught = {
      path,
      line,
      description,
      start,
      end,
      replacement,
      test,
      message,
      planted_with: mutants.length - 1,
    };
    await conclude(means, search, { caught, proof }, mutant);
  }
}

/** A run with a mutant, in the terms of the run without one. */
function runWith(
  { redactor }: Bench,
  { baseline }: OracleRuns,
  tests: TestResult[],
  proof: Proof,
): TestRun | undefined {
  const failures = new Map(proof.catchers.map((test) => [keyOf(test), test]));
  const results = tests.map((test) => ({ ...test, ...failures.get(keyOf(test)) }));
  const stdout = { text: redactor.text(proof.output), bytes: Buffer.byteLength(proof.output), truncated: false };
  const stderr = { text: "", bytes: 0, truncated: false };
  return (
    baseline && {
      ...baseline,
      passed: proof.exitCode === 0,
      tests: results,
      exitCode: proof.exitCode,
      seconds: proof.seconds,
      stdout,
      stderr,
    }
  );
}

async function giveUp(means: Means, search: Search): Promise<void> {
  const { experiment, side, planting } = means;
  const { tests, claims, tried, waiting } = search;
  const [first] = claims.flatMap(({ oracle, runs }) => (runs.baseline ? oracle.testsIn(runs.baseline) : []));
  const named = `${(tests[0] ?? first)?.id}${tests.length > 1 ? ` (and ${tests.length - 1} more)` : ""}`;
  const failure = tests.map((test) => planting.failureOf(side, test)).find(Boolean);
  if (failure && tried.length === 0)
    return settle(claims, {
      cause: "oracle_unsteady",
      message: `${named} passed, and then failed with no mutant (${headline(failure)}); it is flaky, or needs a service that --allow-services would let it reach`,
    });
  if (tried.length === 0) {
    const where = claims[0]?.within === "." ? "" : ` in ${claims[0]?.within}`;
    return settle(claims, {
      cause: "no_mutants",
      message: `${named} passes, but runs no code${where} in which a mutant can be planted; ${PLANTABLE}`,
    });
  }
  const survivor = tried.find(({ isCrash }) => !isCrash)?.mutant;
  const proof = survivor && (await experiment.confirm(side, survivor, tests));
  const survives = survivor && proof?.outcome === "survived";
  if (experiment.isOutOfTime) return;
  const crashes = tried.filter(({ isCrash }) => isCrash).length;
  const message = [
    `${named} passes, but its assertions caught none of ${tried.length} mutant(s)`,
    crashes > 0 && `${crashes} only crashed the code`,
    survives && `it still passes when ${survivor.description} at ${survivor.path}:${survivor.line}`,
    waiting.length > 0 && "--mutants lets more be tried",
  ];
  const cause = waiting.length > 0 ? "mutant_limit_reached" : survives ? "oracle_survived" : "mutants_crashed";
  const obstacle = { cause, message: message.filter(Boolean).join("; ") };
  await conclude(means, search, { obstacle, ...(survives && { proof }) }, survivor);
}
