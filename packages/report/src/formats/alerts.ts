import { relative } from "node:path";
import type { Report, ShownFinding } from "../model.js";
import { editLines, testText, withEditsOnce } from "./findings.js";
import { entriesOf, findingsOf, findingText, isCaveat } from "./selection.js";

const LEVELS = ["error", "warning", "info"] as const;

/** A finding as CI shows it: always on some file, and an error only if it fails the report. */
export interface Alert extends ShownFinding {
  path: string;
  /** It is about a change as a whole, so its receipt is no place to show it where a place can be left out. */
  placeless?: boolean;
  /** The task that it concerns. */
  title: string;
}

/** Errors first. A finding with no path of its own stands on its receipt. */
export function alertsOf(report: Report): Alert[] {
  const here = (path: string) => relative(".", path);
  const ledger = report.record.ledgers[0]?.path ?? "ledger.jsonl";
  const alerts = [
    ...report.record.findings.map((finding): Alert => {
      return { ...finding, message: findingText(finding), path: here(finding.path ?? ledger), title: "the record" };
    }),
    ...entriesOf(report).flatMap((entry) => {
      const unverified: ShownFinding = { code: "unverified", severity: "warning", message: entry.detail };
      const undecided = entry.limitations
        .filter((each) => !isCaveat(each))
        .map(({ code, message }): ShownFinding => ({ code, severity: "warning", message: `undecided: ${message}` }));
      return [...(entry.verdict === "unverified" ? [unverified] : []), ...undecided, ...findingsOf(entry)].map(
        (finding): Alert => ({
          ...finding,
          severity: entry.decides ? finding.severity : "info",
          message: `${entry.decides ? "" : "superseded: "}${finding.line ? finding.message : findingText(finding)}${finding.remedy && entry.decides ? `. ${finding.remedy}` : ""}`,
          path: finding.path || here(entry.path),
          placeless: !finding.path && /^(check|proposal)$/.test(entry.kind),
          title: entry.title,
        }),
      );
    }),
  ];
  return LEVELS.flatMap((level) => alerts.filter(({ severity }) => severity === level));
}

/** A line for each test of the receipts that decide. */
export const testTexts = (report: Report): string[] =>
  entriesOf(report).flatMap(({ decides, tests = [] }) =>
    (decides ? withEditsOnce(tests) : []).map((line) => [testText(line), ...editLines(line)].join("  ")),
  );
