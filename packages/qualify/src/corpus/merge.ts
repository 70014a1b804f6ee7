import { statSync } from "node:fs";
import { dirname, join } from "node:path";
import { couldNot, type Finding, hasErrors, realLocation } from "@counterfoil/core/internal";
import { globSync } from "tinyglobby";
import { collectRefusal } from "../model.js";
import { publishedForm } from "../receipt.js";
import { jsonText, writeWhole } from "./files.js";
import {
  type AnyReceipt,
  changedInputs,
  isLedgerReceipt,
  parseReceipt,
  readReceiptBytes,
  staleMessage,
} from "./kept.js";
import { openCorpus, readTask } from "./open.js";

export interface MergeOptions {
  root: string;
  /** The shards' receipts: files, or folders that hold them at any depth. */
  from: readonly string[];
  /** A folder that gets `TASK_ID.json` for each task, if the set is whole. */
  out?: string;
}

export interface Merged {
  /** Whether the set is whole and every task qualified. */
  ok: boolean;
  /** Whether each task has exactly one receipt, which is valid and about its present inputs. */
  complete: boolean;
  tasks: { task_id: string; qualified: boolean; path: string }[];
  findings: Finding[];
}

interface Found {
  file: string;
  /** When it ended, if it is one of a ledger's. */
  ledgerTime?: string;
}

const error = (code: string, message: string, path?: string): Finding => ({
  code,
  severity: "error",
  message,
  ...(path && { path }),
});
const read = (file: string) => parseReceipt(file, readReceiptBytes(file));

/** Joins the receipts of shards, and checks them against the corpus. */
export function mergeReceipts({ root, from, out }: MergeOptions): Merged {
  const findings: Finding[] = [];
  const listings = collectRefusal(findings, () => openCorpus(root).tasks);
  if (!listings) return { ok: false, complete: false, tasks: [], findings };

  const byTask = new Map<string, Found[]>();
  for (const file of receiptFiles(from, out)) {
    collectRefusal(findings, () => {
      const receipt = read(file);
      const ledgerTime = receipt && "ended_at" in receipt && isLedgerReceipt(file) ? receipt.ended_at : undefined;
      if (receipt) byTask.set(receipt.task_id, [...(byTask.get(receipt.task_id) ?? []), { file, ledgerTime }]);
    });
  }

  const tasks: Merged["tasks"] = [];
  for (const listing of listings) {
    const { id } = listing;
    const [file, ...others] = decidingFiles(byTask.get(id) ?? []);
    byTask.delete(id);
    if (!file) findings.push(error("receipt_missing", `no shard has a receipt for ${id}`));
    else if (others.length > 0)
      findings.push(error("receipt_doubled", `${id} also has a receipt at ${others.join(", ")}`, file));
    else {
      collectRefusal(findings, () => {
        const receipt = read(file) as AnyReceipt;
        const changed = changedInputs(receipt, readTask(root, listing));
        if (changed.length > 0) findings.push(error("receipt_stale", staleMessage(id, changed), file));
        else tasks.push({ task_id: id, qualified: receipt.qualified, path: file });
      });
    }
  }
  for (const [id, [found]] of byTask)
    findings.push(error("receipt_stale", `the corpus has no task ${id}`, found?.file));

  const complete = !hasErrors(findings);
  for (const { task_id, qualified, path } of tasks) {
    if (!qualified) findings.push(error("not_qualified", `${task_id} did not qualify`, path));
    if (!complete || out === undefined) continue;
    const receipt = read(path) as AnyReceipt;
    writeWhole(
      join(out, `${task_id}.json`),
      "inputs" in receipt ? jsonText(publishedForm(receipt)) : readReceiptBytes(path),
    );
  }
  return { ok: !hasErrors(findings), complete, tasks, findings };
}

/** Each file once, however it was reached. What an earlier merge wrote beneath a shard's folder is left out. */
function receiptFiles(from: readonly string[], out: string | undefined): string[] {
  const files = from.flatMap((path) => {
    try {
      if (!statSync(path).isDirectory()) return [path];
    } catch (cause) {
      throw couldNot(`read ${path}`, cause);
    }
    const isEarlierOutput = (file: string) =>
      out !== undefined && dirname(file) !== join(path, ".") && realLocation(dirname(file)) === realLocation(out);
    return globSync("**/*.json", { cwd: path })
      .sort()
      .map((name) => join(path, name))
      .filter((file) => !isEarlierOutput(file));
  });
  return [...new Map(files.map((file) => [realLocation(file), file])).values()];
}

/** A ledger also holds older receipts, so it is used only where `--out` has none, and then only its newest. */
function decidingFiles(found: readonly Found[]): string[] {
  const published = found.filter(({ ledgerTime }) => ledgerTime === undefined);
  if (published.length > 0) return published.map(({ file }) => file);
  const oldestFirst = found.toSorted((a, b) => Date.parse(a.ledgerTime ?? "") - Date.parse(b.ledgerTime ?? ""));
  return [...new Map(oldestFirst.map(({ file }) => [dirname(file), file])).values()];
}
