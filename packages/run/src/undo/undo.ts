import { existsSync } from "node:fs";
import { CounterfoilError, couldNot, type Finding, realLocation } from "@counterfoil/core/internal";
import { apply, type Site } from "./apply.js";
import { readBelongings } from "./belongings.js";
import { Drafts, type Likeness } from "./drafts.js";
import { openUndoable } from "./open.js";
import { closeOpenedFolder } from "./opened-folder.js";
import { type RawPath, readable } from "./paths.js";
import { Disk, decide, sameContent } from "./plan.js";
import { changeSteps, stepsFor, type UndoStep } from "./steps.js";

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
  if (!opened.ok) {
    const { finding, receipt } = opened;
    const left = (receipt ? changeSteps(receipt, all) : []).map(({ path }) => ({
      ...finding,
      path: readable(path),
      message: "left as it is: there is no undo data for this receipt",
    }));
    return { ok: false, dry_run: dryRun, undone: [], findings: [finding, ...left] };
  }
  const root = realLocation(dir ?? opened.record.root);
  if (!existsSync(root)) {
    throw new CounterfoilError("file_not_found", `there is no folder ${root}; name the watched folder with --dir`);
  }
  const steps = stepsFor(opened.receipt, opened.record, all);
  if (dryRun) return carryOut(root, steps, undefined);
  closeOpenedFolder(root);
  const site = {
    root,
    belongings: readBelongings(opened.record.root, opened.receipt.tree.before),
    drafts: draftsFor(root, steps),
  };
  try {
    return carryOut(root, steps, site);
  } finally {
    site.drafts?.clear();
  }
}

function draftsFor(root: string, steps: readonly UndoStep[]): Drafts | undefined {
  const disk = new Disk(root);
  const candidates = steps.flatMap(({ path, left, wanted, after }): Likeness[] => {
    if (left?.type !== "file") return [];
    if (after !== undefined) return [{ path: after, like: path }];
    return wanted?.type === "file" && !sameContent(left, wanted) ? [{ path, like: path }] : [];
  });
  try {
    const isFile = ({ like }: Likeness) => !disk.obstacle(like) && disk.namesOfFile(like) === 1;
    return new Drafts(root, root, candidates.filter(isFile));
  } catch {
    // Each step then makes a draft beside its own file.
    return undefined;
  }
}

/** With no `site`, this is a dry run. */
function carryOut(root: string, steps: readonly UndoStep[], site: Site | undefined): UndoResult {
  const byPath = new Map<RawPath, UndoStep[]>();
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
      if (!site) disk.pretend(step.path, step.wanted);
      const replaced = site && apply(site, step);
      const action = !step.wanted ? "removed" : sameContent(step.left, step.wanted) ? "mode_restored" : "restored";
      undone.push({ path, action, ...(replaced && { replaced }) });
    } catch (error) {
      const { code, message } = couldNot("undo it", error);
      refuse(code, message);
    }
  }
  return { ok: findings.length === 0, dry_run: !site, undone, findings };
}
