import { stripVTControlCharacters } from "node:util";
import { commandLine } from "@counterfoil/core/internal";
import { type CheckReceipt, needsAttention, needsReview, type ProposalReceipt } from "@counterfoil/receipts/internal";
import { findingLines, testListing } from "./formats/findings.js";
import { undecidedIn } from "./formats/selection.js";
import type { ShownFinding } from "./model.js";
import { shownFindings } from "./views/check-findings.js";
import { testLines } from "./views/check-tests.js";

const OUTPUT_LINES = 20;

type Tried = CheckReceipt | ProposalReceipt;

/** A check or a proposal as a reviewer reads it: one finding for each cause, and one line for each test. */
export function reviewOf(receipt: Tried) {
  const { status, limitations } = receipt;
  const findings = shownFindings(receipt);
  return {
    verdict: status !== "fail" && findings.some(needsReview) ? ("review" as const) : status,
    undecided: undecidedIn({ findings, limitations }),
    findings,
    tests: testLines(receipt, findings),
    output: unexplainedOutput(receipt),
  };
}

/**
 * The same as lines for a terminal or an agent. `commandsFor` gives what to type for one finding.
 * Users' text is in the lines as it is, so escape them for where they go.
 */
export function verdictLines(receipt: Tried, commandsFor: (finding: ShownFinding) => string[] = () => []): string[] {
  const review = reviewOf(receipt);
  const { undecided, findings, tests, output } = review;
  const notes = receipt.limitations.filter(({ code }) => code === "config_not_in_force");
  return [
    heading(review, receipt),
    ...undecided.map(({ code, message }) => `  undecided: ${message} [${code}]`),
    ...findingLines(findings, commandsFor),
    ...testListing(tests),
    ...notes.map(({ code, message }) => `  note: ${message} [${code}]`),
    ...output.map((line) => `  | ${line}`),
    ...("base" in receipt ? choices(receipt) : []),
  ];
}

/** Only the verdict, and the findings that still need a person. */
export function openLines(receipt: Tried, commandsFor: (finding: ShownFinding) => string[]): string[] {
  const review = reviewOf(receipt);
  const open = review.findings.filter(needsAttention);
  return [heading(review, receipt), ...findingLines(open, commandsFor)];
}

function heading({ verdict, findings }: ReturnType<typeof reviewOf>, { detail }: Tried): string {
  const errors = findings.filter(({ severity }) => severity === "error").length;
  const toRead = verdict === "review" ? `${findings.filter(needsReview).length} finding(s) to read; ` : "";
  return `[${verdict.toUpperCase()}] ${errors > 0 ? `${errors} problem(s)` : toRead + detail}`;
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
    .slice(-OUTPUT_LINES);
}
