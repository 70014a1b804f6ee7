import { judgeOracle, type OracleVerdict } from "@counterfoil/receipts/internal";
import type { Redactor } from "@counterfoil/redact";
import type { TestRun } from "@counterfoil/trial";
import { abridged, headline } from "../wording.js";
import { type Observation, type Oracle, type OracleRuns, recordRun } from "./oracle.js";

/** What an observation was meant to do, as its receipt names it. */
export interface Design {
  id: string;
  environments: string[];
  /** The oracle's file or test. */
  ref: string;
  command: readonly string[] | undefined;
  falsifier: { kind: string; ref: string };
}

export interface Conclusion extends OracleRuns {
  observation: Observation;
  /** Why it is not confirmed, for people. */
  explanation: string;
}

/** `keepsOutput` is asked of each run that did not lead to a confirmation. */
export function conclude(
  design: Design,
  oracle: Oracle,
  runs: OracleRuns,
  redactor: Redactor,
  keepsOutput: (run: TestRun) => boolean = () => true,
): Conclusion {
  const [baseline = null, falsified = null] = [runs.baseline, runs.falsified].map(
    (run) => run && recordRun(oracle, run, redactor),
  );
  const verdict = judgeOracle(baseline, falsified);
  const outputOf = (run?: TestRun) =>
    run && verdict.cause !== null && keepsOutput(run) && { stdout: run.stdout, stderr: run.stderr };
  const observation: Observation = {
    obligation_id: design.id,
    environment_refs: design.environments,
    observation: verdict.observation,
    cause: runs.obstacle?.cause ?? verdict.cause,
    oracle: {
      evaluator_ref: redactor.text(design.ref),
      command: design.command ? redactor.argv(design.command) : null,
      run: baseline && { ...baseline, ...outputOf(runs.baseline) },
    },
    falsifier: { ...design.falsifier, run: falsified && { ...falsified, ...outputOf(runs.falsified) } },
  };
  const explanation = redactor.text(runs.obstacle?.message ?? explain(verdict, design, oracle, runs));
  return { ...runs, observation, explanation };
}

function explain({ cause }: OracleVerdict, design: Design, oracle: Oracle, runs: OracleRuns): string {
  const { ref, falsifier } = design;
  const { baseline, falsified } = runs;
  const own = baseline ? oracle.testsIn(baseline) : [];
  switch (cause) {
    case "oracle_failed": {
      const failed = own.filter(({ outcome }) => outcome === "failed");
      const said = headline(failed[0]?.message);
      return `${abridged(failed.map(({ id }) => id))} fails on this tree${said && `: ${said}`}`;
    }
    case "oracle_errored":
      return `the run of ${ref} went wrong: ${mishapOf(oracle, baseline)}`;
    case "oracle_ran_no_test":
      if (!baseline?.tests && baseline?.exitCode === 0)
        return `the run of ${ref} reported no tests; print TAP, or set "junit" in counterfoil.json`;
      if (own.some(({ outcome }) => outcome === "skipped")) return `${ref} is skipped`;
      return baseline?.exitCode === 0
        ? `the test command did not run ${ref}`
        : `${ref} did not run: ${mishapOf(oracle, baseline)}`;
    case "oracle_survived":
      return `${ref} still passes under ${falsifier.ref}, so it would not notice that fault`;
    case "falsifier_errored":
      return `${falsifier.ref} broke the run, but no test caught it: ${falsified?.problem?.message ?? "use a fault that lets the tests run"}`;
    default:
      return `${ref} passes, and fails under ${falsifier.ref}`;
  }
}

function mishapOf({ defined }: Oracle, run: TestRun | undefined): string {
  if (run?.problem) return run.problem.message;
  const failed = run?.tests?.filter(({ outcome }) => outcome === "failed") ?? [];
  const culprit = failed.find(({ file }) => defined.some((test) => test.file === file)) ?? failed[0];
  if (culprit)
    return `${culprit.id} ${culprit.group === "unloadable" ? "did not load" : "failed"} (${headline(culprit.message)})`;
  if (run?.exitCode === 0) return "its process ended before every test had run";
  return `it exited with ${run?.exitCode}, though no test failed${run?.complaint ? ` (${run.complaint})` : ""}`;
}
