// Decides which experiments a check needs, and runs them within its time.
import { type Limitation, sha256Hex } from "@counterfoil/core/internal";
import { SANDBOX_ADVICE } from "@counterfoil/exec/internal";
import { type Experiment, withExperiment } from "@counterfoil/experiment";
import type { ExperimentsExtension } from "@counterfoil/receipts/internal";
import type { TestResult } from "@counterfoil/trial";
import type { Evidence } from "../evidence/evidence.js";
import { type Compared, compareBehaviour, hasCallableCode } from "./behaviour.js";
import { plantChange, provenTests } from "./changed-code.js";
import { compareTests } from "./comparison.js";
import type { EditedTest } from "./edited-test.js";
import { editedTests, touchedTests } from "./edited-tests.js";
import type { Context, TestFinding } from "./experiment.js";
import { doubtfulTests, hollowTests, type NewTest } from "./hollow.js";
import { type ChangedUnit, changedUnits } from "./new-logic.js";
import { type Unearned, unearnedFixes } from "./unearned/index.js";
import { untestedLogic } from "./untested.js";

export interface Experiments {
  edited: EditedTest[];
  findings: TestFinding[];
  limitations: Limitation[];
  record?: ExperimentsExtension;
  behaviour?: Compared["record"];
  unearned?: Unearned[];
}

/** Default budgets, as a number of whole test runs within some bounds in seconds. */
const BUDGETS = { strict: { runs: 30, least: 180, most: 900 }, plain: { runs: 20, least: 120, most: 300 } };

/** Compares every edited test and, if the policy asks for it, also looks for hollow tests and untested logic. */
export async function runExperiments(
  evidence: Evidence,
  isWaived: (test: TestResult, code: string) => boolean,
  onSoFar: (edited: EditedTest[]) => Promise<void>,
): Promise<Experiments> {
  const { runs, policy, base, head, text, suite, source, trees, isTest, onStep, onMutants } = evidence;
  const all = triesAll(evidence);
  const edited = await editedTests(evidence, isWaived);
  await onSoFar(edited);
  const open = edited.filter(({ outcome }) => outcome === undefined);
  const changed = all ? changedUnits(text) : [];
  const doubtful = doubtfulTests(evidence, edited, all);
  const compares = all && hasCallableCode(text);
  if (open.length + changed.length + doubtful.length === 0 && !compares)
    return { edited, findings: [], limitations: [] };

  const obstacle = await obstacleTo(evidence);
  if (obstacle) {
    for (const each of open) Object.assign(each, { outcome: "undecided", reason: obstacle });
    return {
      edited,
      findings: [],
      limitations: [{ code: "experiments_not_run", message: `No mutant was tried, because ${obstacle}.` }],
    };
  }

  const seconds = secondsFor(evidence);
  onStep?.("trying mutants");
  const started = performance.now();
  const parsed = text.files.flatMap(({ now }) => now ?? []);
  let [told, telling] = [0, Promise.resolve()];
  const tell = () => {
    const weaker = edited.filter(({ bug }) => bug).length;
    // Whatever stops this stops the check too, and is reported there.
    if (weaker > told) telling = telling.then(() => onSoFar(edited)).catch(() => {});
    told = weaker;
    return telling;
  };
  const onProgress: typeof onMutants = (progress) => {
    onMutants?.(progress);
    void tell();
  };
  const options = {
    source,
    suite,
    tree: trees.head,
    isTest,
    seconds,
    fresh: policy?.fresh,
    parsed,
    onProgress,
  };

  const { findings, compared, unearned, counts, isOutOfTime } = await withExperiment(
    options,
    async (experiment: Experiment) => {
      const now = experiment.side(trees.head, runs.head.tests ?? []);
      const old = experiment.side(trees.head_with_original_tests, runs.head_with_original_tests.tests ?? []);
      const context: Context = { evidence, experiment, now, old, touched: touchedTests(text, now.tests) };
      await compareTests(context, open);
      await tell();
      const { hollow, planted } = await newTestsOn(context, doubtful, changed);
      const compared = compares ? await compareBehaviour(context, edited, hollow) : undefined;
      const unearned = all ? await unearnedFixes(context, compared?.calls ?? []) : [];
      const code = planted ?? (await plantChange(context, changed));
      const found = [...hollow, ...(compared?.findings ?? []), ...(code ? await untestedLogic(context, code) : [])];
      return { findings: found, compared, unearned, counts: experiment.counts, isOutOfTime: experiment.isOutOfTime };
    },
  );

  const took = Math.round(performance.now() - started) / 1000;
  const message = `The experiments did not finish: ${counts.tried} of ${counts.planned} mutants were tried in ${Math.floor(took)} s. Run the check again to go on from there, or give --mutate more seconds.`;
  const complete = !isOutOfTime && edited.every(({ outcome }) => outcome !== "undecided");
  return {
    edited,
    findings,
    limitations: [
      ...(isOutOfTime ? [{ code: "experiments_cut_short", message }] : []),
      ...(compared?.limitations ?? []),
    ],
    behaviour: compared?.record,
    unearned,
    record: { budget_seconds: seconds, seconds: took, complete, seed: sha256Hex(`${base} ${head}`), ...counts },
  };
}

/** Finds the hollow tests. Most are cleared by the changed code's own mutants, which stay `planted` for the new logic. */
async function newTestsOn(context: Context, doubtful: NewTest[], changed: ChangedUnit[]) {
  const code = doubtful.length > 0 ? await plantChange(context, changed) : undefined;
  const ids = new Set(doubtful.flatMap(({ results }) => results.map(({ id }) => id)));
  const proven = code ? await provenTests(context, code, ids) : new Set();
  // The tests may run a build of the code, which only the closer look finds out.
  if (proven.size === 0) await code?.planting.close();
  const open = doubtful.filter(({ results }) => !results.some(({ id }) => proven.has(id)));
  return { hollow: await hollowTests(context, open, changed), planted: proven.size > 0 ? code : undefined };
}

const triesAll = ({ policy }: Evidence) => policy?.mutate !== undefined || policy?.strict === true;

/** The time for mutants, less what is `spent`. */
export function secondsFor(evidence: Evidence, spent = 0): number {
  const { policy, runs } = evidence;
  const { runs: count, least, most } = triesAll(evidence) ? BUDGETS.strict : BUDGETS.plain;
  const usual = policy?.mutate ?? Math.round(Math.min(most, Math.max(least, count * runs.head.seconds)));
  return Math.max(0.001, Math.min(usual - spent, ((policy?.endsAt ?? Infinity) - Date.now()) / 1000));
}

export async function obstacleTo({ runs, policy, suite }: Evidence): Promise<string | undefined> {
  if (policy?.mutate === 0) return "--mutate 0 turns mutants off";
  if (runs.head.problem) return "the test run with the change is incomplete";
  if (!runs.head.tests?.some(({ runner }) => runner))
    return "the test command's results do not say where each test is defined";
  if (await suite.mayMutate()) return undefined;
  return `this machine has no sandbox for mutants; ${SANDBOX_ADVICE}, or pass --unconfined`;
}
