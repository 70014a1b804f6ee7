import { stripVTControlCharacters } from "node:util";
import { commandLine } from "@counterfoil/core";
import { type CheckReceipt, needsReview, type ProposalReceipt } from "@counterfoil/receipts";
import { findingLines } from "./formats/findings.js";
import { capped } from "./formats/selection.js";
import { shownFindings } from "./views/check.js";

const MAX_FIXED = 10;
const OUTPUT_LINES = 20;

/** Limitations that make a pass mean less than its reader would assume. The others hold for most checks. */
const UNEXPECTED = new Set(["experiments_cut_short", "experiments_not_run", "config_not_in_force", "change_unread"]);

type Tried = CheckReceipt | ProposalReceipt;

/**
 * A check or a proposal as lines for a terminal or an agent: the verdict, then each finding with its place and what
 * to do next. Users' text is in them as it is, so escape them for where they go.
 */
export function verdictLines(receipt: Tried): string[] {
  const { status, detail, tests } = receipt;
  const findings = shownFindings(receipt);
  const errors = findings.filter(({ severity }) => severity === "error").length;
  const warnings = findings.filter(needsReview).length;
  const heading =
    status !== "fail" && warnings > 0
      ? `[REVIEW] ${warnings} finding(s) to read; ${detail}`
      : `[${status.toUpperCase()}] ${errors > 0 ? `${errors} problem(s)` : detail}`;
  return [
    heading,
    ...findingLines(findings),
    ...capped(
      tests.fixed,
      MAX_FIXED,
      (id) => `  fixed: ${id}`,
      (text) => `  ${text} fixed`,
    ),
    ...receipt.limitations.flatMap(({ code, message }) => (UNEXPECTED.has(code) ? `  note: ${message} [${code}]` : [])),
    ...unexplainedOutput(receipt),
    ...("base" in receipt ? choices(receipt) : []),
  ];
}

function choices({ base, command, extensions }: CheckReceipt): string[] {
  const chosen = extensions?.chosen;
  return [
    ...(chosen?.base ? [`base: ${base.revision}, because ${chosen.base}`] : []),
    ...(chosen?.command && command ? [`tests: ${commandLine(command)}, because ${chosen.command}`] : []),
  ];
}

/** Where a failing run names no test, or none passes, its last lines are the only clue. */
function unexplainedOutput({ runs, status }: Tried): string[] {
  const head = runs.find(({ roles }) => roles.includes("head"));
  if (status !== "fail" || !head || head.exit_code === 0 || (head.counts?.failed && head.counts.passed)) return [];
  const text = stripVTControlCharacters(`${head.stdout.text}\n${head.stderr.text}`);
  return text
    .split(/\r?\n/)
    .filter((line) => line.trim() !== "")
    .slice(-OUTPUT_LINES)
    .map((line) => `  | ${line}`);
}
