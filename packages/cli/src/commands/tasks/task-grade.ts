import { gradePredictions, type RunReport } from "@counterfoil/benchmark";
import { readBounded, UsageError } from "@counterfoil/core";
import { type Grade, gradeCheckout, gradePatch } from "@counterfoil/qualify";
import { defineCommand, type Outcome } from "../../frame/command.js";
import { SANDBOX_FLAGS, sandboxOptions } from "../confine-flags.js";
import { exitFor, indented, verdict, withProgress } from "./output.js";
import { BATCH_FLAGS, batchOptions, CLONE_FLAG, ROOT_FLAG } from "./task-flags.js";

const MAX_PATCH_BYTES = 64 * 1024 * 1024;

export default defineCommand({
  flags: {
    ...ROOT_FLAG,
    task: { value: "ID", help: "The task" },
    patch: { value: "FILE", help: "The solution, as a unified diff; - reads stdin" },
    checkout: { value: "FOLDER", help: "The solution, as an edited folder from task checkout" },
    predictions: { value: "FILE", help: "SWE-bench's predictions, for many tasks; gold takes each task's own fix" },
    ...BATCH_FLAGS,
    ...CLONE_FLAG,
    ...SANDBOX_FLAGS,
  },
  example: "task grade --root corpus --task keep-zero --patch agent.patch",
  async run({ flags, interruption }) {
    const { root, task, dir, patch, checkout, predictions } = flags;
    const misuse = new UsageError(
      "usage",
      "give --task ID with --patch FILE or --checkout FOLDER, or else --predictions FILE",
    );
    if ([patch, checkout, predictions].filter((each) => each !== undefined).length !== 1) throw misuse;
    const options = { root, dir, ...sandboxOptions(flags) };
    if (predictions !== undefined) {
      if (task !== undefined) throw misuse;
      const many = { ...options, ...batchOptions(flags), predictions, signal: interruption() };
      return ofReport(await withProgress("predictions", (onProgress) => gradePredictions({ ...many, onProgress })));
    }
    if (task === undefined) throw misuse;
    if (flags.shard ?? flags.jobs) throw new UsageError("usage", "--shard and --jobs go with --predictions");
    if (checkout !== undefined)
      return ofGrade(await gradeCheckout({ ...options, task, checkout, signal: interruption() }));
    const bytes = readBounded(patch === "-" || patch === undefined ? 0 : patch, MAX_PATCH_BYTES);
    return ofGrade(await gradePatch({ ...options, task, patch: bytes, signal: interruption() }));
  },
});

function ofGrade(grade: Grade): Outcome {
  const { task_id, resolved, detail } = grade;
  return verdict(resolved, grade, `${task_id}: ${resolved ? `resolved; ${detail}` : "not resolved"}`, [
    ...indented(grade.findings),
    ...grade.restored.map((path) => `  undone before grading: ${path}`),
    ...(resolved ? grade.limitations.map(({ message }) => `  note: ${message}`) : []),
  ]);
}

function ofReport(report: RunReport): Outcome {
  const { submitted_ids, resolved_instances, infra_failure_instances: unchecked, incomplete_ids } = report;
  const [resolved, unknown] = [new Set(report.resolved_ids), new Set(report.infra_failure_ids)];
  const reasons = new Map(Object.entries(report.failure_reasons));
  const lineOf = (id: string) =>
    resolved.has(id)
      ? `[PASS] ${id}: resolved`
      : `[${unknown.has(id) ? "UNKNOWN" : "FAIL"}] ${id}: ${reasons.get(id) ?? "the patch is empty"}`;
  const tally = [
    `${resolved_instances} of ${submitted_ids.length} prediction(s) resolved`,
    unchecked > 0 && `${unchecked} could not be checked`,
    incomplete_ids.length > 0 && `${incomplete_ids.length} task(s) had none`,
  ];
  return {
    exit: exitFor({ failed: submitted_ids.length - resolved_instances - unchecked, unchecked }),
    json: report,
    stdout: [...submitted_ids.map(lineOf), ...indented(report.findings), tally.filter(Boolean).join("; ")],
  };
}
