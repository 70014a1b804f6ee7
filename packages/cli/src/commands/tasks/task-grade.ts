import { gradePredictions, type RunReport } from "@counterfoil/benchmark";
import { readBounded, UsageError } from "@counterfoil/core/internal";
import { type Grade, gradeCheckout, gradePatch } from "@counterfoil/qualify";
import { needsReview } from "@counterfoil/receipts/internal";
import { positiveInteger } from "../../frame/arguments.js";
import { defineCommand, type Outcome } from "../../frame/command.js";
import { SANDBOX_FLAGS, sandboxOptions } from "../confine-flags.js";
import { RECEIPT_FLAGS } from "../shared-flags.js";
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
    name: {
      value: "NAME",
      help: "The agent's name on the leaderboard (default: each prediction's model_name_or_path)",
    },
    attempt: { value: "N", help: "Which of the agent's attempts the predictions are (default: the next)" },
    ...RECEIPT_FLAGS,
    compare: { help: "Run every prediction that passes beside the task's own fix, as a single solution always is" },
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
      const { out = "receipts", sign, name, compare } = flags;
      const receipts = { out, sign, name, attempt: positiveInteger("attempt", flags.attempt) };
      const many = { ...options, ...receipts, ...batchOptions(flags), predictions, compare, signal: interruption() };
      return ofReport(await withProgress("predictions", (onProgress) => gradePredictions({ ...many, onProgress })));
    }
    if (task === undefined) throw misuse;
    const stray = (["shard", "jobs", "name", "attempt", "out", "sign", "compare"] as const).find(
      (flag) => flags[flag] !== undefined,
    );
    if (stray) throw new UsageError("usage", `--${stray} goes with --predictions`);
    if (checkout !== undefined)
      return ofGrade(await gradeCheckout({ ...options, task, checkout, signal: interruption() }));
    const bytes = readBounded(patch === "-" || patch === undefined ? 0 : patch, MAX_PATCH_BYTES);
    return ofGrade(await gradePatch({ ...options, task, patch: bytes, signal: interruption() }));
  },
});

function ofGrade(grade: Grade): Outcome {
  const { task_id, resolved, detail } = grade;
  const outcome = verdict(resolved, grade, `${task_id}: ${resolved ? `resolved; ${detail}` : "not resolved"}`, [
    ...indented(grade.findings),
    ...grade.restored.map((path) => `  undone before grading: ${path}`),
    ...(resolved ? grade.limitations.map(({ message }) => `  note: ${message}`) : []),
  ]);
  if (!resolved || !grade.findings.some(needsReview)) return outcome;
  return { ...outcome, stdout: outcome.stdout?.map((line, at) => (at === 0 ? line.replace("PASS", "REVIEW") : line)) };
}

function ofReport(report: RunReport): Outcome {
  const { submitted_ids, resolved_instances, infra_failure_instances: unchecked, incomplete_ids } = report;
  const [resolved, unknown] = [new Set(report.resolved_ids), new Set(report.infra_failure_ids)];
  const suspect = new Set(report.suspect_ids);
  const reasons = new Map(Object.entries(report.failure_reasons));
  const lineOf = (id: string) =>
    resolved.has(id)
      ? `[${suspect.has(id) ? "REVIEW" : "PASS"}] ${id}: resolved`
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
