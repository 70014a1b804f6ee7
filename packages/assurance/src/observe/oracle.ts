import type { Confinement } from "@counterfoil/exec";
import { judgeOracle, type ObservationReceipt, type OracleVerdict } from "@counterfoil/receipts";
import type { Redactor } from "@counterfoil/redact";
import type { TestRun } from "@counterfoil/trial";
import type { Obligation } from "../document/model.js";
import { abridged } from "../wording.js";
import type { Evaluator } from "./evaluators.js";
import { falsify, isAtOrUnder, type Observed, type Obstacle, treePath } from "./falsifier.js";
import { oracleOwns } from "./ownership.js";

export type Observation = ObservationReceipt["observations"][number];
type OracleRun = NonNullable<Observation["oracle"]["run"]>;
export type ReadyObligation = Obligation & Required<Pick<Obligation, "oracle" | "falsifier" | "environment_refs">>;

export interface Bench extends Observed {
  evaluatorFor(ref: string): Evaluator | undefined;
  timeout: number;
  redactor: Redactor;
  confine: Confinement | undefined;
  /** Obligations that share an oracle share its run on the unchanged tree. */
  oracleRuns: Map<string, TestRun>;
}

interface Trial {
  evaluator?: Evaluator;
  oracle?: TestRun;
  falsified?: TestRun;
  obstacle?: Obstacle;
}

/** Runs one obligation's oracle on the tree and, if it passes there, under its falsifier. */
export async function observeObligation(
  bench: Bench,
  obligation: ReadyObligation,
  environments: string[],
): Promise<{ observation: Observation; explanation: string; runs: TestRun[] }> {
  const ref = treePath(obligation.oracle.evaluator_ref);
  const trial = await runTrial(bench, obligation, ref);
  const record = (run?: TestRun) => (run ? recordRun(run, ref, bench) : null);
  const [oracle, falsified] = [record(trial.oracle), record(trial.falsified)];
  const verdict = judgeOracle(oracle, falsified);
  const withOutput = (kept: OracleRun | null, run?: TestRun) =>
    kept && run && verdict.cause !== null ? { ...kept, stdout: run.stdout, stderr: run.stderr } : kept;

  const observation: Observation = {
    obligation_id: obligation.id,
    environment_refs: environments,
    observation: verdict.observation,
    cause: trial.obstacle?.cause ?? verdict.cause,
    oracle: {
      evaluator_ref: ref,
      command: trial.evaluator ? bench.redactor.argv(trial.evaluator.command) : null,
      run: withOutput(oracle, trial.oracle),
    },
    falsifier: {
      kind: obligation.falsifier.kind,
      ref: obligation.falsifier.ref,
      run: withOutput(falsified, trial.falsified),
    },
  };
  const explanation = bench.redactor.text(trial.obstacle?.message ?? explain(verdict, observation, trial));
  return { observation, explanation, runs: [trial.oracle, trial.falsified].flatMap((run) => run ?? []) };
}

async function runTrial(bench: Bench, obligation: ReadyObligation, ref: string): Promise<Trial> {
  if (!bench.paths.some((path) => isAtOrUnder(path, ref))) {
    return { obstacle: { cause: "oracle_missing", message: `the oracle ${ref} is missing, or git ignores it` } };
  }
  // A leading ./ is no guard: the test runner of Node 24 drops it, and its child process then sees a flag.
  if (ref.startsWith("-")) {
    return { obstacle: { cause: "no_evaluator", message: `a runner would read ${ref} as a flag; rename it` } };
  }
  const evaluator = bench.evaluatorFor(ref);
  if (!evaluator) {
    const example = JSON.stringify({ evaluators: [{ match: ref, command: ["node", "--test", "{ref}"] }] });
    return {
      obstacle: {
        cause: "no_evaluator",
        message: `counterfoil.json does not say how to run ${ref}; add, for example, ${example}`,
      },
    };
  }
  const { source, timeout, redactor, confine } = bench;
  const run = (tree: string, fixture?: string) =>
    source.test(tree, {
      ...evaluator,
      timeout,
      redactor,
      confine,
      env: { ...process.env, COUNTERFOIL_FIXTURE: fixture },
    });

  const oracle = bench.oracleRuns.get(ref) ?? (await run(bench.tree));
  bench.oracleRuns.set(ref, oracle);
  if (judgeOracle(recordRun(oracle, ref, bench), null).cause !== "falsifier_not_run") return { evaluator, oracle };
  const fault = await falsify(bench, obligation.falsifier, ref);
  if ("cause" in fault) return { evaluator, oracle, obstacle: fault };
  return { evaluator, oracle, falsified: await run(fault.tree, fault.fixture) };
}

/** A command may run a whole suite. Tests that the report places in another file are no evidence for this oracle. */
function recordRun({ exitCode, problem, seconds, tests }: TestRun, ref: string, { paths, redactor }: Bench): OracleRun {
  const owns = oracleOwns(ref, paths);
  const own = tests?.filter(({ file }) => owns(file));
  return {
    exit_code: exitCode,
    problem: problem?.code ?? null,
    seconds,
    tests: own?.map(({ id, outcome, group }) => ({ id: redactor.text(id), outcome, ...(group && { group }) })) ?? null,
  };
}

function explain({ cause }: OracleVerdict, { oracle, falsifier }: Observation, trial: Trial): string {
  const ref = oracle.evaluator_ref;
  const tests = oracle.run?.tests;
  switch (cause) {
    case "oracle_failed":
      return `the oracle fails on this tree: ${abridged((tests ?? []).filter(({ outcome }) => outcome === "failed").map(({ id }) => id))}`;
    case "oracle_errored":
      return `the run of ${ref} went wrong: ${trial.oracle?.problem?.message ?? `it exited with ${trial.oracle?.exitCode}, though no test of the oracle failed`}`;
    case "oracle_ran_no_test":
      if (!tests) return `the run of ${ref} reported no tests; print TAP, or set "junit" for its evaluator`;
      return tests.some(({ group }) => group === "unloadable")
        ? `${ref} did not load; the receipt has its output`
        : `no test in ${ref} ran`;
    case "oracle_survived":
      return `${ref} still passes under ${falsifier.ref}, so it would not notice that fault`;
    case "falsifier_errored":
      return `${falsifier.ref} broke the run, but no test caught it: ${trial.falsified?.problem?.message ?? "use a fault that lets the tests run"}`;
    default:
      return `${ref} passes, and fails under ${falsifier.ref}`;
  }
}
