import { listCriteria, type Proof, type ProvedCriterion, proveCriteria } from "@counterfoil/assurance/internal";
import { errorCode, groupBy, shortened } from "@counterfoil/core/internal";
import { positiveNumber } from "../../frame/arguments.js";
import { EXIT, type Outcome } from "../../frame/command.js";
import { startProgress } from "../../frame/live-progress.js";
import { SANDBOX_FLAGS, sandboxOptions } from "../confine-flags.js";
import { patternsOf, RECEIPT_FLAGS } from "../shared-flags.js";
import { attentionLines, CRITERIA_FLAGS } from "./criteria-lines.js";
import { defineSpecCommand, MUTANTS_FLAG, ROOT_FLAG } from "./spec-command.js";

const LONGEST_TEXT = 80;
const TESTS_SHOWN = 3;
/** More criteria than this are summed up. */
const MOST_LISTED = 20;

export default defineSpecCommand({
  operands: ["FILE...?"],
  wraps: "optional",
  flags: {
    "dry-run": { help: "List the criteria and their tests, and run nothing" },
    "require-all": { help: "Also fail if a criterion has no test, or is not read" },
    ...MUTANTS_FLAG,
    mutate: {
      value: "SECONDS",
      help: "Try mutants for this long at most; the next run goes on (default: as --timeout)",
    },
    fresh: { help: "Use nothing that an earlier run kept" },
    ...CRITERIA_FLAGS,
    junit: { value: "PATTERNS", repeats: true, help: "The JUnit XML that the test command writes" },
    setup: { value: "COMMAND", help: "A shell line that prepares the workspace before each run" },
    timeout: { value: "SECONDS", help: "Stop a test run that takes longer (default: 1800)" },
    ...ROOT_FLAG,
    ...RECEIPT_FLAGS,
    ...SANDBOX_FLAGS,
  },
  example: "spec prove specs/001-cart/spec.md -- npm test",
  async run({ flags, operands: files, command, interruption }) {
    const options = {
      ...sandboxOptions(flags),
      ...{ files, command, root: flags.root, setup: flags.setup, out: flags.out, sign: flags.sign },
      requireAll: flags["require-all"],
      tests: patternsOf(flags.tests),
      junit: patternsOf(flags.junit),
      mutants: positiveNumber("mutants", flags.mutants),
      mutate: positiveNumber("mutate", flags.mutate),
      fresh: flags.fresh,
      timeout: positiveNumber("timeout", flags.timeout),
      signal: interruption(),
    };
    const { listeners, line, stop } = startProgress();
    try {
      const { onStep, onMutants } = listeners;
      onStep?.("reading the criteria and the tests");
      const onProgress = (tried: number, planned: number, secondsLeft = 0) =>
        onMutants?.({ tried, planned, secondsLeft });
      const proof = flags["dry-run"]
        ? await listCriteria(options)
        : await proveCriteria({ ...options, onStep, onProgress });
      return { exit: proof.ok ? EXIT.ok : EXIT.fail, json: proof, stdout: linesOf(proof, flags.all) };
    } catch (error) {
      if (errorCode(error) !== "interrupted") throw error;
      return interrupted(`stopped while ${line()}; what was judged is kept, so the next run goes on from there`);
    } finally {
      stop();
    }
  },
});

const interrupted = (message: string): Outcome => ({
  exit: EXIT.fail,
  json: { ok: false, code: "interrupted", message },
  stdout: [`[INTERRUPTED] ${message}`],
});

function linesOf({ ok, detail, criteria, findings, receipt }: Proof, all = false): string[] {
  const isListed = all || criteria.length <= MOST_LISTED;
  const bySpec = isListed ? [...groupBy(criteria, ({ spec }) => spec)] : [];
  const untested = criteria.filter(({ tests }) => tests.length === 0).length;
  return [
    ...bySpec.flatMap(([spec, own]) => [own[0]?.pending ? `${spec} (pending)` : spec, ...own.flatMap(criterionLines)]),
    `[${!ok ? "FAIL" : receipt ? "PASS" : "UNVERIFIED"}] ${detail}`,
    ...attentionLines(findings, all),
    ...(untested > 0 ? [`counterfoil spec link proposes tests for the ${untested} with none`] : []),
    ...(isListed ? [] : ["--all lists every criterion, with its tests and its proof"]),
    ...(receipt ? [`receipt written to ${receipt}`] : []),
  ];
}

function criterionLines({ observation, id, text, tests, proposed = [], mutant }: ProvedCriterion): string[] {
  const words = shortened(text, LONGEST_TEXT);
  const more = tests.length - TESTS_SHOWN;
  const details = mutant
    ? [`${mutant.test} fails when`, `${mutant.description} at ${mutant.path}:${mutant.line}`]
    : [
        ...tests.slice(0, TESTS_SHOWN),
        ...(more > 0 ? [`and ${more} more`] : []),
        ...proposed.map((test) => `proposed: ${test}`),
      ];
  return [`  ${observation.padEnd(12)}  ${id}  ${words}`, ...details.map((line) => `${" ".repeat(16)}${line}`)];
}
