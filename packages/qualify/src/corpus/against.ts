import { errorCode } from "@counterfoil/core/internal";
import type { Source, SourceMatch } from "@counterfoil/receipts/internal";
import { refusalFindings } from "../model.js";
import { type AnyReceipt, changedInputs, staleMessage } from "./kept.js";
import { type Listing, openCorpus, readTask } from "./open.js";

/** One `verify` asks about each of a corpus's receipts, and lists its tasks once. */
const listings = new WeakMap<Source, Map<string, Listing>>();

/** Reads the task's real files, so that an edit which nobody sealed counts too. */
export function matchCorpus(receipt: AnyReceipt, source: Source): SourceMatch {
  const { task_id } = receipt;
  try {
    const tasks = listings.get(source) ?? new Map(openCorpus(source.dir).tasks.map((each) => [each.id, each]));
    listings.set(source, tasks);
    const listing = tasks.get(task_id);
    if (!listing) return { answer: "stale", message: `${source.dir} has no task ${task_id}` };
    const changed = changedInputs(receipt, readTask(source.dir, listing));
    return changed.length === 0 ? { answer: "pass" } : { answer: "stale", message: staleMessage(task_id, changed) };
  } catch (error) {
    if (errorCode(error) === "corpus_not_found") {
      return {
        answer: "unknown",
        message: `${source.dir} is no corpus; give --against the folder that holds ${task_id}`,
      };
    }
    const [{ path, message } = { message: "" }] = refusalFindings(error);
    return { answer: "stale", message: `the inputs of ${task_id} no longer hold: ${path}: ${message}` };
  }
}
