import { mkdirSync } from "node:fs";
import { judgeChange, settleTrial } from "@counterfoil/check";
import { applying, type Finding, removeFolder } from "@counterfoil/core";
import { parsePatch } from "@counterfoil/patch";
import type { OpenTask } from "@counterfoil/qualify";
import type { AttemptReceipt } from "@counterfoil/receipts";
import type { Redactor } from "@counterfoil/redact";
import { ofOneTask } from "../failures.js";

type Verdict = Pick<AttemptReceipt, "outcome" | "detail" | "results" | "restored" | "findings" | "limitations">;

function ungraded(outcome: "empty_patch" | "patch_failure" | "no_verdict", code: string, message: string): Verdict {
  const findings: Finding[] = [{ code, severity: outcome === "no_verdict" ? "warning" : "error", message }];
  return { outcome, detail: message, results: [], restored: [], findings, limitations: [] };
}

/** What an agent left in its checkout, and the verdict on it. The folder is of no use afterwards. */
export async function judgeFolder(
  task: OpenTask,
  folder: string,
  redactor: Redactor,
): Promise<{ patch: Buffer; verdict: Verdict }> {
  let patch: Buffer = Buffer.alloc(0);
  try {
    try {
      patch = await task.editsIn(folder);
    } catch (thrown) {
      const { message } = ofOneTask(thrown);
      // If a fresh checkout can be read, the agent broke its own. That counts as a failed attempt, and is not retried.
      removeFolder(folder);
      mkdirSync(folder);
      await task.checkout(folder);
      await task.editsIn(folder);
      const cause = `what the agent left cannot be read: ${redactor.text(message)}`;
      return { patch, verdict: ungraded("patch_failure", "patch_failure", cause) };
    }
    return { patch, verdict: await judgePatch(task, patch, redactor) };
  } catch (thrown) {
    const { code, message } = ofOneTask(thrown);
    return { patch, verdict: ungraded("no_verdict", code, redactor.text(message)) };
  }
}

/** Grades a patch, and reads it as `check` would. Reading never changes the grade. */
async function judgePatch(task: OpenTask, patch: Buffer, redactor: Redactor): Promise<Verdict> {
  if (patch.length === 0) return ungraded("empty_patch", "empty_patch", "the agent changed nothing");
  const { outcome, detail, results, restored, findings, limitations } = await task.grade(patch);
  const read = await readPatch(task, patch, redactor);
  return {
    ...{ outcome, detail, results, restored },
    findings: [...findings, ...(read?.findings ?? [])],
    limitations: [
      ...limitations,
      ...(read?.limitations.filter(({ code }) => code !== "no_tests_run") ?? []),
      ...applying([[!read, "patch_not_read", "The reading rules were not applied to this patch."]]),
    ],
  };
}

async function readPatch({ project, repository }: OpenTask, patch: Buffer, redactor: Redactor) {
  const { ok, files } = parsePatch(patch);
  if (!project || !repository || !ok) return undefined;
  const { source, base } = project;
  const head = await source.apply(base, files);
  if (!head.ok) return undefined;
  const settings = settleTrial({ tests: repository.manifest.tests }, {});
  const { findings, limitations } = await judgeChange(
    { source, base, head: head.tree, settings, redactor },
    undefined,
    [],
  );
  const doubts = findings.map(({ code, severity, message, path, line }) => ({
    ...{ code, message },
    severity: severity === "error" ? ("warning" as const) : severity,
    ...(path !== undefined && { path }),
    ...(line !== undefined && { line }),
  }));
  return { findings: doubts, limitations };
}
