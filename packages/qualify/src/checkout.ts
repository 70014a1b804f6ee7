import { existsSync, mkdirSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { couldNot, type Finding, realLocation, UsageError } from "@counterfoil/core/internal";
import { conditionsOf, type RunOptions } from "./conditions.js";
import { readNamedTask } from "./corpus/open.js";
import { refusalFindings } from "./model.js";
import { aliasOf } from "./repository/provenance.js";
import { addPrompt, commitAll, writeFiles } from "./repository/workplace.js";
import { withRig } from "./rigs.js";

export interface CheckoutOptions extends Pick<RunOptions, "root" | "dir" | "signal"> {
  task: string;
  /** A folder that is new or empty. Default: the name by which an agent knows the task. */
  out?: string;
}

export type Checkout = { ok: true; task_id: string; dir: string; prompt: string } | { ok: false; findings: Finding[] };

/** Writes what an agent may see: the files before the fix, their packages and the prompt. No history, hidden test or fix is among them. */
export async function checkoutTask(options: CheckoutOptions): Promise<Checkout> {
  const { root, task: task_id } = options;
  let { out } = options;
  try {
    const task = readNamedTask(root, task_id);
    out ??= task.format === "repository" ? aliasOf(task.manifest) : task_id;
    const dir = out;
    if (existsSync(out) && readdirSync(out).length > 0)
      throw new UsageError("folder_not_empty", `${out} is not empty; name a new folder`);
    const prompt = await withRig(task, conditionsOf(options), async (rig) => {
      mkdirSync(dir, { recursive: true });
      const { source, base = "" } = rig.project ?? {};
      if (!source?.foldersAbove.length) return (await rig.checkout(realLocation(dir))).prompt;
      // The folder is to hold the project alone, and its packages may lie further up.
      await writeFiles(source, base, dir);
      await commitAll(dir);
      return addPrompt(dir, dir, task.prompt);
    });
    return { ok: true, task_id, dir, prompt: join(dir, prompt) };
  } catch (error) {
    if (error instanceof Error && "errno" in error) throw couldNot(`write ${out}`, error);
    return { ok: false, findings: refusalFindings(error) };
  }
}
