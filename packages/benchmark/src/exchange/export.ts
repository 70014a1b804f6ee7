import { CounterfoilError, couldNot, type Finding } from "@counterfoil/core/internal";
import { withTasks } from "@counterfoil/qualify";
import { naming, ofOneTask } from "../failures.js";
import { harborWriter } from "./harbor.js";
import { sweBenchWriter } from "./swe-bench.js";
import type { ImageOptions, Writer } from "./writer.js";

export interface ExportOptions extends ImageOptions {
  root: string;
  /** A receipts folder whose qualifications count beside the corpus's own. Default: `receipts`. */
  receipts?: string;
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
  /** A script that builds the images which the export names, where it needs any. */
  build?: string;
}

/** Writes each repository task in another tool's format, but for those whose qualification failed. */
export function exportTasks(options: ExportOptions): Promise<Exported> {
  const { format, out, receipts = "receipts" } = options;
  return withTasks({ ...options, withoutPackages: true, share: true, protect: { receipts } }, async (tasks) => {
    const result: Exported = { exported: [], skipped: [], findings: [] };
    const unproven: string[] = [];
    let writer: Writer | undefined;
    try {
      writer = (format === "harbor" ? harborWriter : sweBenchWriter)(out, options);
      for (const [index, id] of tasks.ids.entries()) {
        try {
          const task = tasks.read(id);
          if (!task.repository) throw new CounterfoilError("not_a_repository_task", "it is a CodeVetter task");
          const { state, detail } = task.standing();
          if (state === "failed") throw new CounterfoilError("not_qualified", `it did not qualify: ${detail}`);
          const findings = await writer.add(tasks, id);
          result.findings.push(...findings.map((each) => ({ ...each, message: `${id}: ${each.message}` })));
          result.exported.push(id);
          if (state !== "qualified") unproven.push(id);
        } catch (thrown) {
          const { code, message } = ofOneTask(thrown);
          result.skipped.push({ task_id: id, code, message });
        }
        options.onProgress?.(index + 1, tasks.ids.length);
      }
      result.build = writer.finish();
    } catch (error) {
      throw couldNot(`write ${out}`, error);
    } finally {
      writer?.close?.();
    }
    result.findings.push(
      ...naming("not_yet_qualified", "these were exported, but never qualified as they are now", unproven),
    );
    return result;
  });
}
