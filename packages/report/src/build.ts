import { basename, dirname, resolve } from "node:path";
import { leaderboardOf, type ScoredReceipt } from "@counterfoil/benchmark";
import { type VerifiedReceipt, type VerifyOptions, verifyReceipts } from "@counterfoil/receipts/internal";
import type { Claims, Entry, Report, Task, Verdict, View } from "./model.js";
import { viewFor } from "./views/index.js";

export const WORST_FIRST: readonly Verdict[] = ["broken", "fail", "unverified", "pass"];
const SEVERITIES = ["error", "warning", "info"];

export interface ReportOptions extends Omit<VerifyOptions, "onReceipt"> {
  /** Lets the newest receipt of each task decide. The earlier ones are still shown. */
  latest?: boolean;
  /** Ingested Agent Runs, to show beside the observations of their ProductSpec. They alter no status. */
  claims?: readonly Claims[];
}

/** Verifies the receipts at `paths`, and sets them out by task with the failures first. */
export async function buildReport(
  paths: readonly string[],
  { latest = false, claims = [], ...options }: ReportOptions = {},
): Promise<Report> {
  const documents = new Map<VerifiedReceipt, unknown>();
  const onReceipt = (receipt: VerifiedReceipt, document: unknown) => documents.set(receipt, document);
  const { receipts, ...record } = await verifyReceipts(paths, { ...options, onReceipt });

  const attempts = new Map<string, { entries: Entry[]; last?: unknown }>();
  for (const receipt of receipts) {
    const document = documents.get(receipt);
    const kindView = document === undefined || receipt.kind === null ? undefined : viewFor(receipt.kind);
    // A receipt that does not verify stands alone, so that it can neither hide a failure nor be hidden.
    const folder = resolve(dirname(receipt.path));
    const key = kindView && holds(receipt) ? `${receipt.kind} ${kindView.task(document, folder)}` : receipt.path;
    const task = attempts.get(key) ?? { entries: [] };
    const previous = task.entries.at(-1);
    if (latest && previous) previous.decides = false;
    task.entries.push(entryOf(receipt, task.entries.length + 1, kindView?.view(document, task.last, claims)));
    attempts.set(key, { entries: task.entries, last: document });
  }

  const tasks = [...attempts.values()].map(({ entries }) => taskOf(entries)).reverse();
  tasks.sort((a, b) => WORST_FIRST.indexOf(a.verdict) - WORST_FIRST.indexOf(b.verdict));
  const status = tasks.some(({ verdict }) => verdict === "fail") ? "fail" : record.status;
  const scored = receipts.filter(
    (each) => holds(each) && (each.kind === "attempt.v1" || each.kind === "qualification.v1"),
  );
  const leaderboard = leaderboardOf(scored.map((each) => documents.get(each) as ScoredReceipt));
  const board = leaderboard.agents.length > 0 && { leaderboard };
  return { ok: status === "pass", status, summary: summarise(tasks, record), tasks, record, ...board };
}

function holds({ shape, integrity, signer }: VerifiedReceipt): boolean {
  return ![shape, integrity, signer].includes("fail");
}

function entryOf(receipt: VerifiedReceipt, attempt: number, view: View | undefined): Entry {
  const identity = {
    path: receipt.path,
    kind: receipt.kind?.replace(/\.v\d+$/, "") ?? "unknown",
    attempt,
    decides: true,
  };
  if (!view) {
    const detail = "this receipt is missing or cannot be read";
    return { ...identity, verdict: "broken", title: basename(receipt.path), detail, findings: [], limitations: [] };
  }
  const { status, ...shown } = view;
  return {
    ...shown,
    ...identity,
    verdict: holds(receipt) ? status : "broken",
    title: view.title || basename(receipt.path),
    detail: holds(receipt) ? view.detail : `this receipt does not verify; it claims ${status}: ${view.detail}`,
    facts: [
      ...(view.facts ?? []),
      ...(receipt.signed_by ? [["Signed by", receipt.signed_by] as [string, string]] : []),
    ],
    findings: view.findings.toSorted((a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity)),
    tables: view.tables?.filter(({ rows }) => rows.length > 0),
    outputs: view.outputs?.filter(({ text }) => text !== ""),
  };
}

function taskOf(entries: Entry[]): Task {
  const verdict = WORST_FIRST.find((each) => entries.some((entry) => entry.decides && entry.verdict === each));
  const fails = (entry: Entry) => Number(entry.decides && entry.verdict === "fail");
  return { verdict: verdict ?? "unverified", entries: entries.toSorted((a, b) => fails(b) - fails(a)) };
}

function summarise(tasks: Task[], { status }: Report["record"]): string {
  const entries = tasks.flatMap((task) => task.entries);
  const words = {
    broken: "broken",
    fail: "failed",
    unverified: "unverified",
    pass: "passed",
    superseded: "superseded",
  };
  const counts = Object.entries(words).flatMap(([state, word]) => {
    const count = entries.filter(({ decides, verdict }) => (decides ? verdict : "superseded") === state).length;
    return count > 0 ? `${count} ${word}` : [];
  });
  const record = {
    pass: "the record is intact",
    fail: "the record is broken",
    stale: "the source has moved on",
    unknown: "the source cannot be matched",
  }[status];
  return `${entries.length} receipt(s)${counts.length > 0 ? ": " : ""}${counts.join(", ")}; ${record}`;
}
