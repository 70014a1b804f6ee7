import { judgeOracle, type MutantsExtension, type ObservationReceipt } from "@counterfoil/receipts/internal";
import type { Redactor } from "@counterfoil/redact";
import { isSelectable } from "@counterfoil/runners";
import type { TestRef, TestResult, TestRun } from "@counterfoil/trial/internal";
import type { Obstacle } from "./falsifier.js";

export type Observation = ObservationReceipt["observations"][number];
export type OracleRun = NonNullable<Observation["oracle"]["run"]>;
export type CaughtMutant = Omit<MutantsExtension[number], "obligation_id">;

/** The tests that stand for one criterion or obligation. */
export interface Oracle {
  /** Where the source defines them. */
  defined: readonly TestRef[];
  /** A command may run a whole suite, and the other tests are no evidence for this oracle. */
  testsIn(run: TestRun): readonly TestResult[];
}

/** What was seen of one oracle. */
export interface OracleRuns {
  /** On the tree as it is. */
  baseline?: TestRun;
  falsified?: TestRun;
  obstacle?: Obstacle;
  caught?: CaughtMutant;
}

export function recordRun(oracle: Oracle, run: TestRun, redactor?: Redactor): OracleRun {
  const own = oracle.testsIn(run);
  const isCutShort = run.cutFiles?.some((cut) => own.some(({ file }) => file === cut));
  const recorded = ({ id, outcome, group }: TestResult) => ({
    id: redactor?.text(id) ?? id,
    outcome,
    ...(group && { group }),
  });
  return {
    exit_code: run.exitCode,
    problem: run.problem?.code ?? (isCutShort ? "cut_short" : null),
    seconds: run.seconds,
    tests: run.tests && own.map(recorded),
  };
}

/** Why this run cannot be a baseline, or undefined if it can. */
export function baselineCause(oracle: Oracle, run: TestRun) {
  const { cause } = judgeOracle(recordRun(oracle, run), null);
  return cause === "falsifier_not_run" ? undefined : cause;
}

/** What to ask a runner for so that it runs these tests. Undefined if it can only run them all. */
export function selectionOf(tests: readonly TestResult[]): TestRef[] | undefined {
  if (!tests.every(isSelectable)) return undefined;
  return tests.map(({ file, names, group }) => ({ file, names: group ? [] : names }));
}
