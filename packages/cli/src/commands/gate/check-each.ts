import { rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { type CheckedCommit, checkEach, type EachOptions } from "@counterfoil/check/internal";
import { couldNot, shortened } from "@counterfoil/core/internal";
import { needsAttention } from "@counterfoil/receipts/internal";
import { buildReport, renderReport } from "@counterfoil/report";
import { EXIT, type Outcome } from "../../frame/command.js";

const WIDEST_SUBJECT = 50;
/** Worst first, each with how its count is worded. */
const VERDICTS = {
  fail: "failed",
  unchecked: "not checked",
  review: "to review",
  unverified: "unverified",
  pass: "passed",
};

function rowOf(checked: CheckedCommit) {
  const { commit, subject } = checked;
  if ("error" in checked) return { commit, subject, verdict: "unchecked", codes: [], error: checked.error };
  const { status, findings } = checked.receipt;
  const telling = findings.filter(needsAttention);
  const verdict = status !== "fail" && telling.length > 0 ? "review" : status;
  return { commit, subject, verdict, codes: [...new Set(telling.map(({ code }) => code))], receipt: checked.path };
}

type Row = ReturnType<typeof rowOf>;

/** One page for all the receipts, in their folder. */
async function writePage(rows: Row[]): Promise<string | undefined> {
  const paths = rows.flatMap(({ receipt }) => receipt ?? []);
  if (paths[0] === undefined) return undefined;
  const report = await buildReport(paths);
  for (const entry of report.tasks.flatMap(({ entries }) => entries)) {
    const row = rows.find(({ receipt }) => receipt === entry.path);
    if (row) entry.title = `${row.commit.slice(0, 7)} ${row.subject}`;
  }
  const page = join(dirname(paths[0]), "each.html");
  try {
    // The page shows what the receipts quote, so it is for those who may read all of them.
    const mode = paths.reduce((shared, path) => shared & statSync(path).mode, 0o666);
    rmSync(page, { force: true });
    writeFileSync(page, renderReport(report, "html"), { mode });
  } catch (error) {
    throw couldNot(`write the report to ${page}`, error);
  }
  return page;
}

function table(rows: Row[]): string[] {
  const cells = rows.map(({ commit, verdict, subject, codes, error }) => [
    commit.slice(0, 7),
    verdict.toUpperCase(),
    shortened(subject, WIDEST_SUBJECT),
    error?.message ?? codes.join(", "),
  ]);
  const widthOf = (column: number) => Math.max(...cells.map((row) => row[column]?.length ?? 0));
  return cells.map((row) => `  ${row.map((cell, column) => cell.padEnd(widthOf(column))).join("  ")}`.trimEnd());
}

export async function eachOutcome(options: EachOptions): Promise<Outcome> {
  const rows = (await checkEach(options)).map(rowOf);
  const report = await writePage(rows);
  const counts = Object.entries(VERDICTS)
    .map(([verdict, words]) => ({ verdict, words, count: rows.filter((row) => row.verdict === verdict).length }))
    .filter(({ count }) => count > 0);
  const worst = counts[0]?.verdict ?? "pass";
  const exit = worst === "fail" ? EXIT.fail : worst === "unchecked" ? EXIT.noVerdict : EXIT.ok;
  return {
    exit,
    json: { ok: exit === EXIT.ok, commits: rows, report: report ?? null },
    stdout: [
      `[${worst.toUpperCase()}] ${rows.length} commit(s): ${counts.map(({ count, words }) => `${count} ${words}`).join(", ")}`,
      ...table(rows),
      ...(report ? [`report written to ${report}`] : []),
    ],
  };
}
