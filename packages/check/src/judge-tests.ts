import { type FilePatch, parsePatch } from "@counterfoil/patch";
import type { Redactor } from "@counterfoil/redact";
import { withAccepted } from "./accepting/accepted.js";
import { both } from "./both.js";
import type { ChangeEvidence, Evidence, Trial } from "./evidence/evidence.js";
import { gatherChange, gatherTests } from "./evidence/gather.js";
import { noTests } from "./evidence/lists.js";
import { withExperiments } from "./experiments/with-experiments.js";
import type { Judgement } from "./judgement.js";
import { trialLimitations } from "./limitations.js";
import { type Masks, masksFor } from "./masks.js";
import { placeFindings } from "./places.js";
import { READING_CODES } from "./reading/index.js";
import { causeRecords, diffRecord, policyRecord, testRecords } from "./records.js";
import { causesOf } from "./review/causes.js";
import { marksOf } from "./review/marks.js";
import { editFinder } from "./review/test-edits.js";
import { changedTestRecords } from "./review/test-records.js";
import { headRun } from "./rules/head-run.js";
import { CHANGE_RULES, TEST_RULES } from "./rules/index.js";
import type { Found, Rule } from "./rules/rule.js";
import { redactSettings, type TrialSettings } from "./settings.js";
import { Weigher } from "./weighing.js";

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
  const { source, base, head } = trial;
  // Every run gets the changed files newly written, so that no old build stands for them.
  if (command) source.freshen((await source.changes(base, head)).map(({ path }) => path));
  // Git gets the first tree ready while the change is being parsed. The run itself reports any fault in that.
  const preparing = command ? source.prepare(base).catch(() => {}) : Promise.resolve();
  const written = await gatherChange(trial).catch(async (error: unknown) => {
    await preparing;
    throw error;
  });
  const judge = judgeFor(written, earlier);
  if (!command) return judge();

  const { excuses } = new Weigher(trial.settings.allow_test, trial.policy);
  const tell = async (soFar?: Evidence) => trial.onFindings?.(await judge(soFar && settledPart(soFar)));
  await both(tell(), preparing);
  const tested = await gatherTests(written, command, excuses);
  return judge(await withExperiments(tested, excuses, tell));
}

/** Mutants may yet clear a test that is gone. */
function settledPart(evidence: Evidence): Evidence {
  const { lists, originalFailures } = evidence;
  const vanished = new Set(lists.vanished);
  const rest = originalFailures.filter(({ id, group }) => !vanished.has(id) && !(group && vanished.size > 0));
  return { ...evidence, lists: { ...lists, vanished: [] }, originalFailures: rest };
}

/** The function that it returns judges the change by what the tests have shown, or else by its text alone. */
function judgeFor(written: ChangeEvidence, earlier: Found[]): (evidence?: Evidence) => Promise<Judgement> {
  const { source, base, head, text, settings, policy, redactor } = written;
  const masks = masksFor(written);
  let parsed: Promise<FilePatch[]> | undefined;
  const patches = async () => {
    if (!text.unread?.length) parsed ??= source.diff(base, head).then((patch) => parsePatch(patch).files);
    return parsed ?? [];
  };

  return async (evidence) => {
    const change = evidence ?? written;
    const weigher = new Weigher(settings.allow_test, policy);
    const weighed = await applyRules(weigher, earlier, change, evidence);
    const found = (await placeFindings(weighed, change)).map((each) => withoutPrivateText(each, masks));
    const findings = found.map(({ subject, mutant, output, isRaised, ...finding }) => ({
      ...finding,
      message: masks.message(finding.message),
      ...(finding.test && { test: redactor.text(finding.test) }),
    }));
    const editsOf = editFinder(evidence?.edited);
    const marks = await marksOf(found, change, editsOf, patches);
    const causes = causesOf(found, { editsOf, marks, removedCode: evidence?.removedCode ?? new Map() });
    const { extensions, ...records } = { ...untested(settings, redactor), ...(evidence && testRecords(evidence)) };
    const judged: Judgement = {
      ...records,
      runs: records.runs.map((run) => ({
        ...run,
        stdout: { ...run.stdout, text: masks.output(run.stdout.text) },
        stderr: { ...run.stderr, text: masks.output(run.stderr.text) },
      })),
      waived: [...weigher.waived].sort().map(redactor.text),
      findings,
      limitations: [
        ...(evidence ? await trialLimitations(evidence, weigher.waived.size > 0) : records.limitations),
        ...change.reading.limitations,
      ],
      extensions: {
        ...policyRecord(policy, weigher.accepted, redactor),
        ...extensions,
        ...(evidence?.behaviour && { behaviour: evidence.behaviour }),
        ...causeRecords(causes, masks, redactor),
        ...(evidence && changedTestRecords(evidence, masks)),
        ...(await diffRecord(change, findings, patches)),
      },
    };
    return withAccepted(judged, written.acceptances ?? []);
  };
}

async function applyRules(weigher: Weigher, earlier: Found[], change: ChangeEvidence, evidence?: Evidence) {
  const found = weigher.weigh(earlier);
  if (evidence) {
    const weighed = weigher.excuseImplied(weigher.weigh(await apply(TEST_RULES, evidence)), evidence);
    const whole = await headRun.inspect({ ...evidence, waived: weigher.waived });
    const later = weighed.findIndex(
      ({ code }) => !/^test_(broken|still_failing|vanished|newly_skipped|waived)$/.test(code),
    );
    found.push(...weighed.toSpliced(later < 0 ? weighed.length : later, 0, ...whole));
  }
  return [...found, ...weigher.weigh(await apply(CHANGE_RULES, change)), ...(evidence ? weigher.unused() : [])];
}

/** The reading rules name functions, values and packages without quoting them, so in a private file they say no more than their code. */
function withoutPrivateText(finding: Found, { isPrivate }: Masks): Found {
  const { code, path } = finding;
  const meaning = READING_CODES[code]?.meaning;
  return meaning && isPrivate(path)
    ? { ...finding, message: `${path}, which git will not commit, is not quoted. ${meaning}` }
    : finding;
}

async function apply<E>(rules: Rule<E>[], evidence: E): Promise<Found[]> {
  const found: Found[][] = [];
  for (const rule of rules) found.push(await rule.inspect(evidence));
  return found.flat();
}
