import { CounterfoilError, couldNot, type Finding } from "@counterfoil/core";
import { type TaskSet, withTasks } from "@counterfoil/qualify";
import { ofOneTask } from "../failures.js";
import { type HarborOptions, harborWriter } from "./harbor.js";
import { sweBenchWriter } from "./swe-bench.js";

export interface ExportOptions extends HarborOptions {
  root: string;
  format: "swe-bench" | "harbor";
  /** A JSON Lines file, or a folder that gets one Harbor folder for each task. */
  out: string;
  /** A clone to use in place of the ones that the tasks name. */
  dir?: string;
  signal?: AbortSignal;
  onProgress?(done: number, total: number): void;
}

export interface Exported {
  exported: string[];
  skipped: { task_id: string; code: string; message: string }[];
  findings: Finding[];
}

export interface Writer {
  /** Returns what the format loses of this task. */
  add(tasks: TaskSet, id: string): Promise<Finding[]>;
  finish?(): void;
}

/** Writes each repository task in another tool's format. */
export function exportTasks(options: ExportOptions): Promise<Exported> {
  const { format, out } = options;
  return withTasks(options, async (tasks) => {
    const result: Exported = { exported: [], skipped: [], findings: [] };
    try {
      const writer = format === "harbor" ? harborWriter(out, options) : sweBenchWriter(out);
      for (const [index, id] of tasks.ids.entries()) {
        try {
          if (!tasks.read(id).repository)
            throw new CounterfoilError("not_a_repository_task", "it is a CodeVetter task");
          const findings = await writer.add(tasks, id);
          result.findings.push(...findings.map((each) => ({ ...each, message: `${id}: ${each.message}` })));
          result.exported.push(id);
        } catch (thrown) {
          const { code, message } = ofOneTask(thrown);
          result.skipped.push({ task_id: id, code, message });
        }
        options.onProgress?.(index + 1, tasks.ids.length);
      }
      writer.finish?.();
    } catch (error) {
      throw couldNot(`write ${out}`, error);
    }
    return result;
  });
}
