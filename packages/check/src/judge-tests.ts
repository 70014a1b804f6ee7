import { CounterfoilError, type Limitation } from "@counterfoil/core";
import type { Confinement } from "@counterfoil/exec";
import type { CheckReceipt } from "@counterfoil/receipts";
import type { Redactor } from "@counterfoil/redact";
import { createMatcher } from "@counterfoil/scope";
import type { Source, TestRun, TreeChange } from "@counterfoil/trial";
import { both } from "./both.js";
import { trialLimitations } from "./limitations.js";
import { runnerEdits } from "./runner-edits.js";
import { type Role, redactSettings, type TrialSettings } from "./settings.js";
import {
  fixFindings,
  headFindings,
  hiddenByWaiver,
  originalFailures,
  originalsFailUnnamed,
  perTest,
  type ReceiptFinding,
  regressedTests,
  regressionFindings,
} from "./test-findings.js";
import { listTests, noTests, type Runs, type TestLists } from "./test-lists.js";
import { createWaiver } from "./waivers.js";

export interface Trial {
  source: Source;
  /** Trees of that source. */
  base: string;
  head: string;
  command: readonly string[];
  settings: TrialSettings;
  redactor: Redactor;
  confine?: Confinement;
  /** Called as each run starts. */
  onProgress?: (role: Role) => void;
}

/** The part that check and proposal receipts share, already redacted. */
export type Judgement = Pick<CheckReceipt, "settings" | "runs" | "tests" | "waived" | "findings"> & {
  limitations: Limitation[];
};

/** Stands in where no test was run. */
export function untested(settings: TrialSettings, redactor: Redactor): Judgement {
  const limitations = [{ code: "no_tests_run", message: "No test was run." }];
  return {
    settings: redactSettings(settings, redactor),
    runs: [],
    tests: noTests(),
    waived: [],
    findings: [],
    limitations,
  };
}

/**
 * Tests the head and the base, each with its own tests and with the other's, and compares.
 * Throws `launch_failed` or `setup_failed` if the command cannot start on either side.
 */
export async function judgeTests(trial: Trial): Promise<Judgement> {
  const { source, base, head, settings, redactor } = trial;
  const runs = await runAll(trial);
  const lists = listTests(runs);
  const originals = originalFailures(runs);
  const suspects = [...new Set([...regressedTests(lists), ...originals])].sort();
  const waivers = settings.allow_test.map((pattern) => ({ pattern, ids: suspects.filter(createWaiver(pattern)) }));
  const waived = new Set(waivers.flatMap(({ ids }) => ids));

  const findings = [
    ...regressionFindings(lists, waived),
    ...headFindings(runs.head, lists, waived),
    ...hiddenByWaiver(runs.head, waived, trial.command),
    ...fixFindings(runs, lists, settings),
    ...(await tamperingFindings(
      trial,
      runs,
      originals.filter((id) => !waived.has(id)),
      await source.changes(base, head),
    )),
    ...baselineFindings(runs),
    ...waivers.filter(({ ids }) => ids.length === 0).map(({ pattern }) => unusedWaiver(pattern)),
  ];
  const hasSubmodules = (await source.read(head, ".gitmodules")) !== undefined;
  return {
    settings: redactSettings(settings, redactor),
    runs: [...new Set(Object.values(runs))].map((run) => recordOf(run, runs)),
    tests: redactLists(lists, redactor),
    waived: [...waived].sort().map(redactor.text),
    findings: findings.map((finding) => ({
      ...finding,
      message: redactor.text(finding.message),
      ...(finding.test && { test: redactor.text(finding.test) }),
    })),
    limitations: trialLimitations(runs, lists, { hasSubmodules, hasWaivers: waived.size > 0, confine: trial.confine }),
  };
}

async function runAll({ source, base, head, command, settings, redactor, confine, onProgress }: Trial): Promise<Runs> {
  const { junit, timeout, setup } = settings;
  const isTest = createMatcher(settings.tests);
  const byTree = new Map<string, TestRun>();
  const run = async (role: Role, tree: string) => {
    const known = byTree.get(tree);
    if (known) return known;
    onProgress?.(role);
    const result = await source.test(tree, { command, junit, timeout, setup: setup ?? undefined, redactor, confine });
    byTree.set(tree, result);
    return result;
  };
  const [newTests, oldTests] = await both(source.graft(base, head, isTest), source.graft(head, base, isTest));
  // The base goes first, so that nothing the change's code does can shape it.
  const onBase = await run("base", base);
  const withTests = await run("base_with_tests", newTests);
  const onHead = await run("head", head);
  const { problem } = onHead;
  if (problem && problem.code === onBase.problem?.code && /^(launch|setup)_failed$/.test(problem.code)) {
    throw new CounterfoilError(problem.code, redactor.text(`could not run the tests: ${problem.message}`));
  }
  const original = await run("head_with_original_tests", oldTests);
  return { base: onBase, base_with_tests: withTests, head: onHead, head_with_original_tests: original };
}

/** Signs that the tests were bent to fit the code. Honest work can show them too, so they only warn by default. */
async function tamperingFindings(
  trial: Trial,
  runs: Runs,
  originals: string[],
  changes: TreeChange[],
): Promise<ReceiptFinding[]> {
  const { source, base, head, command, settings } = trial;
  const severity = settings.frozen_tests ? "error" : "warning";
  const code = "original_test_fails";
  const findings = perTest(originals, code, severity, "fails on the changed code as it was first written");
  const isTest = createMatcher(settings.tests);
  if (
    originalsFailUnnamed(
      runs,
      changes.some(({ kind, path }) => kind !== "added" && isTest(path)),
    )
  ) {
    findings.push({
      code,
      severity,
      message: "the test command fails on the changed code with the tests as they were",
    });
  }
  for (const path of await runnerEdits(source, [base, head], changes, command)) {
    findings.push({ code: "runner_config_changed", severity, path, message: `${path} changes how the tests are run` });
  }
  return findings;
}

function baselineFindings({ base, head }: Runs): ReceiptFinding[] {
  if (!base.problem || base === head) return [];
  const message = `the test run without the change is incomplete: ${base.problem.message}`;
  return [{ code: "baseline_incomplete", severity: "warning", message }];
}

function unusedWaiver(pattern: string): ReceiptFinding {
  const message = `the waiver "${pattern}" matches no test that needs one; it takes whole parts of an id, and * for any text`;
  return { code: "unused_waiver", severity: "warning", message };
}

function recordOf(run: TestRun, runs: Runs): Judgement["runs"][number] {
  const { tests, exitCode, signal, problem, seconds, stdout, stderr } = run;
  const counts = { passed: 0, failed: 0, skipped: 0 };
  for (const { outcome } of tests ?? []) counts[outcome]++;
  const roles = (Object.keys(runs) as Role[]).filter((role) => runs[role] === run);
  return {
    roles,
    exit_code: exitCode,
    signal,
    problem: problem?.code ?? null,
    seconds,
    counts: tests && counts,
    stdout,
    stderr,
  };
}

function redactLists(lists: TestLists, { text }: Redactor): TestLists {
  const redacted = noTests();
  for (const name of Object.keys(lists) as (keyof TestLists)[]) redacted[name] = lists[name].map(text);
  return redacted;
}
