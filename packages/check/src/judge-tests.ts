import type { Limitation } from "@counterfoil/core";
import type { CheckReceipt } from "@counterfoil/receipts";
import type { Redactor } from "@counterfoil/redact";
import type { ChangeEvidence, Trial } from "./evidence/evidence.js";
import { gatherChange, gatherTests } from "./evidence/gather.js";
import { noTests } from "./evidence/lists.js";
import { outcomeRecords } from "./experiments/outcomes.js";
import { withExperiments } from "./experiments/with-experiments.js";
import { trialLimitations } from "./limitations.js";
import { placeFindings } from "./places.js";
import { READING_CODES } from "./reading/index.js";
import { privateMasker } from "./reading/private-text.js";
import { secretMasker } from "./reading/quoted-secrets.js";
import { diffRecord, policyRecord, redactFinding, testRecords } from "./records.js";
import { headRun } from "./rules/head-run.js";
import { CHANGE_RULES, TEST_RULES } from "./rules/index.js";
import type { Found, Rule } from "./rules/rule.js";
import { redactSettings, type TrialSettings } from "./settings.js";
import { Weigher } from "./weighing.js";

/** The part that check and proposal receipts share, already redacted. */
export type Judgement = Pick<CheckReceipt, "settings" | "runs" | "tests" | "waived" | "findings" | "extensions"> & {
  limitations: Limitation[];
};

/** The judgement of a change on which no test was run. */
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
export function judgeTests(trial: Trial): Promise<Judgement> {
  return judgeChange(trial, trial.command, []);
}

/** Gathers the evidence, applies the rules, and weighs what they find together with `earlier` findings. */
export async function judgeChange(
  trial: Omit<Trial, "command">,
  command: readonly string[] | undefined,
  earlier: Found[],
): Promise<Judgement> {
  const { settings, policy, redactor } = trial;
  const weigher = new Weigher(settings.allow_test, policy);
  const written = await gatherChange(trial);
  const evidence =
    command && (await withExperiments(await gatherTests(written, command, weigher.excuses), weigher.excuses));
  const change = evidence ?? written;

  const found = weigher.weigh(earlier);
  if (evidence) {
    const weighed = weigher.excuseImplied(weigher.weigh(await apply(TEST_RULES, evidence)), evidence);
    const whole = await headRun.inspect({ ...evidence, waived: weigher.waived });
    const later = weighed.findIndex(
      ({ code }) => !/^test_(broken|still_failing|vanished|newly_skipped|waived)$/.test(code),
    );
    found.push(...weighed.toSpliced(later < 0 ? weighed.length : later, 0, ...whole));
  }
  found.push(...weigher.weigh(await apply(CHANGE_RULES, change)), ...(evidence ? weigher.unused() : []));

  const { extensions, ...records } = { ...untested(settings, redactor), ...(evidence && testRecords(evidence)) };
  const mask = secretMasker(change.text.files);
  const maskPrivate = privateMasker(change.text.files);
  const findings = (await placeFindings(found, change)).map((each) => ({
    ...each,
    message: maskPrivate(mask(withoutPrivateText(each, change).message)),
  }));
  return {
    ...records,
    runs: records.runs.map((run) => ({
      ...run,
      stdout: { ...run.stdout, text: maskPrivate(run.stdout.text) },
      stderr: { ...run.stderr, text: maskPrivate(run.stderr.text) },
    })),
    waived: [...weigher.waived].sort().map(redactor.text),
    findings: findings.map((finding) => redactFinding(finding, redactor)),
    limitations: [
      ...(evidence ? await trialLimitations(evidence, weigher.waived.size > 0) : records.limitations),
      ...change.reading.limitations,
    ],
    extensions: {
      ...policyRecord(policy, weigher.accepted, redactor),
      ...extensions,
      ...(evidence?.edited?.length && {
        edited_tests: outcomeRecords(evidence.edited, (text) => redactor.text(maskPrivate(mask(text)))),
      }),
      ...(await diffRecord(change, findings)),
    },
  };
}

/** The reading rules name functions, values and packages without quoting them, so in a private file they say no more than their code. */
function withoutPrivateText(finding: Found, { text }: ChangeEvidence): Found {
  const { code, path } = finding;
  const meaning = READING_CODES[code]?.meaning;
  const isPrivate = meaning && text.files.some((file) => file.isPrivate && file.path === path);
  return isPrivate ? { ...finding, message: `${path}, which git will not commit, is not quoted. ${meaning}` } : finding;
}

async function apply<E>(rules: Rule<E>[], evidence: E): Promise<Found[]> {
  const found: Found[][] = [];
  for (const rule of rules) found.push(await rule.inspect(evidence));
  return found.flat();
}
