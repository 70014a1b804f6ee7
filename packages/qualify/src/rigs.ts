import { withDriverRig } from "./driver/rig.js";
import type { Conditions, Rig, Task } from "./model.js";

/** Calls `work` with a rig for a task of either format. Throws `cleanup_failed` if anything is left afterwards. */
export async function withRig<T>(task: Task, conditions: Conditions, work: (rig: Rig) => Promise<T>): Promise<T> {
  if (task.format === "codevetter") return withDriverRig(task, conditions, work);
  return (await import("./repository/rig.js")).withCommitRig(task, conditions, work);
}
