import { mkdirSync } from "node:fs";
import { CounterfoilError, type Finding, realLocation, removeFolder } from "@counterfoil/core/internal";
import type { OpenTask } from "@counterfoil/qualify/internal";
import type { AttemptReceipt } from "@counterfoil/receipts";
import type { Redactor } from "@counterfoil/redact";
import { ofOneTask } from "../failures.js";

export type Verdict = Pick<AttemptReceipt, "outcome" | "detail" | "results" | "restored" | "findings" | "limitations">;

export function ungraded(
  outcome: "empty_patch" | "patch_failure" | "no_verdict",
  code: string,
  message: string,
): Verdict {
  const findings: Finding[] = [{ code, severity: outcome === "no_verdict" ? "warning" : "error", message }];
  return { outcome, detail: message, results: [], restored: [], findings, limitations: [] };
}

export const EMPTY_PATCH = ungraded("empty_patch", "empty_patch", "the agent changed nothing");

/** What an agent left in its checkout, and the verdict on it. The folder is of no use afterwards. */
export async function judgeFolder(
  task: OpenTask,
  top: string,
  folder: string,
  redactor: Redactor,
): Promise<{ patch: Buffer; verdict: Verdict }> {
  let patch: Buffer = Buffer.alloc(0);
  try {
    try {
      // The agent could leave a link to the clone, which it cannot read and we can.
      if (realLocation(folder) !== folder)
        throw new CounterfoilError("not_a_folder", "a link stands in place of the checkout");
      patch = await task.editsIn(folder);
    } catch (thrown) {
      const { message } = ofOneTask(thrown);
      // If a fresh checkout can be read, the agent broke its own. That counts as a failed attempt, and is not retried.
      removeFolder(top);
      mkdirSync(top);
      await task.checkout(top);
      await task.editsIn(folder);
      const cause = `what the agent left cannot be read: ${redactor.text(message)}`;
      return { patch, verdict: ungraded("patch_failure", "patch_failure", cause) };
    }
    return { patch, verdict: await judgePatch(task, patch) };
  } catch (thrown) {
    const { code, message } = ofOneTask(thrown);
    return { patch, verdict: ungraded("no_verdict", code, redactor.text(message)) };
  }
}

export async function judgePatch(task: OpenTask, patch: Buffer): Promise<Verdict> {
  if (patch.length === 0) return EMPTY_PATCH;
  const { outcome, detail, results, restored, findings, limitations } = await task.grade(patch);
  return { outcome, detail, results, restored, findings, limitations };
}
