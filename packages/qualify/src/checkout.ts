import { existsSync, mkdirSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { couldNot, type Finding, UsageError } from "@counterfoil/core";
import { conditionsOf, type RunOptions } from "./conditions.js";
import { readNamedTask } from "./corpus/open.js";
import { refusalFindings } from "./model.js";
import { withRig } from "./rigs.js";

export interface CheckoutOptions extends Pick<RunOptions, "root" | "dir" | "signal"> {
  task: string;
  /** A folder that is new or empty. */
  out: string;
}

export type Checkout = { ok: true; task_id: string; dir: string; prompt: string } | { ok: false; findings: Finding[] };

/** Writes what an agent may see: the files before the fix, and the prompt. No history, hidden test or fix is among them. */
export async function checkoutTask(options: CheckoutOptions): Promise<Checkout> {
  const { root, task: task_id, out } = options;
  try {
    const task = readNamedTask(root, task_id);
    if (existsSync(out) && readdirSync(out).length > 0)
      throw new UsageError("folder_not_empty", `${out} is not empty; name a new folder`);
    const prompt = await withRig(task, conditionsOf(options), (rig) => {
      mkdirSync(out, { recursive: true });
      return rig.checkout(out);
    });
    return { ok: true, task_id, dir: out, prompt: join(out, prompt) };
  } catch (error) {
    if (error instanceof Error && "errno" in error) throw couldNot(`write ${out}`, error);
    return { ok: false, findings: refusalFindings(error) };
  }
}
