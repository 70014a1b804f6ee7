import { join } from "node:path";
import { needsReview } from "@counterfoil/receipts/internal";
import type { Task } from "../model.js";
import { type AnyReceipt, changedInputs, newestInLedger, soundReceiptAt } from "./kept.js";
import { keptReceiptPath, type Listing } from "./open.js";

export interface Standing {
  /** `stale`: the task has changed since it was last tried. `untried`: it has no qualification. */
  state: "qualified" | "failed" | "stale" | "untried";
  /** Why it failed. */
  detail?: string;
  /** The codes of its qualification's warnings. */
  warnings: string[];
}

/** Tells where tasks stand, by the latest qualification that the corpus or a receipts folder keeps. */
export function standings(root: string, receipts: string | undefined) {
  let ledger: ReturnType<typeof newestInLedger> | undefined;
  return (task: Task, listing?: Listing): Standing => {
    ledger ??= receipts === undefined ? new Map() : newestInLedger(receipts);
    const files = [
      join(root, listing?.entry?.qualification?.path ?? keptReceiptPath(task.id)),
      ledger.get(task.id)?.file,
    ];
    const known = files.flatMap((file) => (file && soundReceiptAt(file)) || []);
    const timeOf = (receipt: AnyReceipt) => ("ended_at" in receipt ? Date.parse(receipt.ended_at) : 0);
    const [latest] = known
      .filter((each) => changedInputs(each, task).length === 0)
      .sort((a, b) => timeOf(b) - timeOf(a));
    if (!latest) return { state: known.length > 0 ? "stale" : "untried", warnings: [] };
    const warnings =
      "findings" in latest ? [...new Set(latest.findings.filter(needsReview).map(({ code }) => code))] : [];
    if (latest.qualified) return { state: "qualified", warnings };
    return { state: "failed", warnings, ...("detail" in latest && { detail: latest.detail }) };
  };
}
