import { listCriteria, type Proof, type ProvedCriterion, proveCriteria } from "@counterfoil/assurance";
import { groupBy } from "@counterfoil/core";
import { positiveNumber } from "../../frame/arguments.js";
import { EXIT } from "../../frame/command.js";
import { printStep, progressBar } from "../../frame/progress.js";
import { SANDBOX_FLAGS, sandboxOptions } from "../confine-flags.js";
import { findingLines } from "../record/finding-lines.js";
import { patternsOf, RECEIPT_FLAGS } from "../shared-flags.js";
import { defineSpecCommand, MUTANTS_FLAG, ROOT_FLAG } from "./spec-command.js";

const LONGEST_TEXT = 80;
const TESTS_SHOWN = 3;

export default defineSpecCommand({
  operands: ["FILE...?"],
  wraps: "optional",
  flags: {
    "dry-run": { help: "List the criteria and the tests that cite them, and run nothing" },
    "require-all": { help: "Also fail if a criterion has no test" },
    ...MUTANTS_FLAG,
    tests: {
      value: "PATTERNS",
      repeats: true,
      help: "The tests and their data (default: the usual names and folders)",
    },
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
      timeout: positiveNumber("timeout", flags.timeout),
      signal: interruption(),
    };
    const proof = flags["dry-run"]
      ? await listCriteria(options)
      : await proveCriteria({ ...options, onProgress: (await progressBar("criteria")) ?? progressInLog });
    return { exit: proof.ok ? EXIT.ok : EXIT.fail, json: proof, stdout: linesOf(proof) };
  },
});

function progressInLog(done: number, total: number): void {
  if (done < total) printStep(`${done} of ${total} criteria judged`);
}

function linesOf({ ok, detail, criteria, findings, receipt }: Proof): string[] {
  const bySpec = [...groupBy(criteria, ({ spec }) => spec)];
  return [
    ...bySpec.flatMap(([spec, own]) => [spec, ...own.flatMap(criterionLines)]),
    `[${!ok ? "FAIL" : receipt ? "PASS" : "UNVERIFIED"}] ${detail}`,
    ...findingLines(findings),
    ...(receipt ? [`receipt written to ${receipt}`] : []),
  ];
}

function criterionLines({ observation, id, text, tests, mutant }: ProvedCriterion): string[] {
  const words = text.length > LONGEST_TEXT ? `${text.slice(0, LONGEST_TEXT - 1).toWellFormed()}…` : text;
  const more = tests.length - TESTS_SHOWN;
  const details = mutant
    ? [`${mutant.test} fails when`, `${mutant.description} at ${mutant.path}:${mutant.line}`]
    : [...tests.slice(0, TESTS_SHOWN), ...(more > 0 ? [`and ${more} more`] : [])];
  return [`  ${observation.padEnd(12)}  ${id}  ${words}`, ...details.map((line) => `${" ".repeat(16)}${line}`)];
}
