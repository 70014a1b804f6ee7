import { existsSync } from "node:fs";
import { CounterfoilError, couldNot, type Finding, realLocation } from "@counterfoil/core";
import { apply } from "./apply.js";
import { openUndoable } from "./open.js";
import { type RawPath, readable } from "./paths.js";
import { Disk, decide, sameContent } from "./plan.js";
import { type Step, stepsFor } from "./steps.js";

export interface UndoOptions {
  /** Default: the folder that was watched. */
  dir?: string;
  /** Undoes the changes in scope too. */
  all?: boolean;
  dryRun?: boolean;
}

export interface UndoResult {
  /** False if anything was refused. What could be undone has been, even so. */
  ok: boolean;
  dry_run: boolean;
  /** `replaced` is a file that holds the content which was overwritten or removed. */
  undone: { path: string; action: "restored" | "removed" | "mode_restored"; replaced?: string }[];
  /** One for each refusal. */
  findings: Finding[];
}

/** Puts back what a run receipt's work changed out of scope. Running it again finishes an interrupted undo. */
export function undoReceipt(receiptPath: string, { dir, all = false, dryRun = false }: UndoOptions = {}): UndoResult {
  const opened = openUndoable(receiptPath);
  if (!opened.ok) return { ok: false, dry_run: dryRun, undone: [], findings: [opened.finding] };
  const root = realLocation(dir ?? opened.record.root);
  if (!existsSync(root)) {
    throw new CounterfoilError("file_not_found", `there is no folder ${root}; name the watched folder with --dir`);
  }
  const steps = stepsFor(opened.receipt, opened.record, all);
  const byPath = new Map<RawPath, Step[]>();
  for (const step of steps) byPath.set(step.path, [...(byPath.get(step.path) ?? []), step]);

  const disk = new Disk(root);
  const undone: UndoResult["undone"] = [];
  const findings: Finding[] = [];
  for (const step of steps) {
    const path = readable(step.path);
    const refuse = (code: string, message: string) => findings.push({ code, severity: "error", path, message });
    try {
      const decision = decide(step, disk, byPath);
      if (decision === "skip") continue;
      if (decision !== "do") {
        refuse(decision.code, `left as it is: ${decision.cause}`);
        continue;
      }
      if (dryRun) disk.pretend(step.path, step.wanted);
      const replaced = dryRun ? undefined : apply(root, step);
      const action = !step.wanted ? "removed" : sameContent(step.left, step.wanted) ? "mode_restored" : "restored";
      undone.push({ path, action, ...(replaced && { replaced }) });
    } catch (error) {
      const { code, message } = couldNot("undo it", error);
      refuse(code, message);
    }
  }
  return { ok: findings.length === 0, dry_run: dryRun, undone, findings };
}
