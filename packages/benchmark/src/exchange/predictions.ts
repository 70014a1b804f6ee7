import { availableParallelism } from "node:os";
import { CounterfoilError, type Finding, inParallel } from "@counterfoil/core";
import type { ConfineOptions } from "@counterfoil/exec";
import { isInShard, type Shard, type TaskSet, withTasks } from "@counterfoil/qualify";
import { naming, ofOneTask } from "../failures.js";
import { withFinalNewline } from "./import.js";
import { lastOfEach, type Row, readRows } from "./records.js";

export interface PredictionOptions extends ConfineOptions {
  root: string;
  /** A file of SWE-bench's predictions, or the word `gold` for each task's own fix. */
  predictions: string;
  /** A clone to use in place of the ones that the tasks name. */
  dir?: string;
  shard?: Shard;
  /** Default: one for each core. */
  jobs?: number;
  signal?: AbortSignal;
  onProgress?(done: number, total: number): void;
}

type List = "submitted" | "completed" | "resolved" | "unresolved" | "empty_patch" | "error" | "infra_failure";

/** The run report of SWE-bench's harness. `infra_failure_ids` are the errors that say nothing of the patch. */
export type RunReport = Record<`${List | "total" | "ambiguous_failure"}_instances`, number> &
  Record<`${List | "incomplete" | "ambiguous_failure"}_ids`, string[]> & {
    schema_version: 2;
    /** For each patch that was not empty and did not resolve its task. */
    failure_reasons: Record<string, string>;
    findings: Finding[];
  };

interface Graded {
  id: string;
  state: "resolved" | "unresolved" | "empty_patch" | "error" | "infra_failure";
  reason?: string;
  warnings?: Finding[];
}

/** Grades each prediction against its task. One that cannot be checked does not stop the rest. */
export async function gradePredictions(options: PredictionOptions): Promise<RunReport> {
  const { predictions, shard, jobs = availableParallelism() } = options;
  const given = predictions === "gold" ? undefined : lastOfEach(await readRows(predictions));
  const isOurs = (id: string) => !shard || isInShard(id, shard);
  return withTasks({ ...options, share: true }, async (tasks) => {
    const ids = (given ? [...given.byId.keys()] : tasks.ids).filter(isOurs).sort();
    let done = 0;
    const graded = await inParallel(ids, jobs, async (id) => {
      const result = await gradeOne(tasks, id, given?.byId.get(id)).catch((thrown: unknown): Graded => {
        const { code, message } = ofOneTask(thrown);
        return { id, state: "infra_failure", reason: `${code}: ${message}` };
      });
      options.onProgress?.(++done, ids.length);
      return result;
    });
    const repeated = naming(
      "duplicate_prediction",
      "only the last prediction of each was graded",
      given?.repeated ?? [],
    );
    return reportOf(tasks.ids.filter(isOurs), graded, repeated);
  });
}

async function gradeOne(tasks: TaskSet, id: string, row: Row | undefined): Promise<Graded> {
  const { repository } = tasks.read(id);
  const patch = row ? patchIn(row) : repository?.fix();
  if (patch === undefined)
    throw new CounterfoilError("not_a_repository_task", "a CodeVetter task has no patch as its fix");
  if (patch === "") return { id, state: "empty_patch" };
  const { resolved, outcome, detail, findings } = await tasks.open(id, (task) => task.grade(patch));
  if (resolved) {
    const warnings = findings.map((each) => ({ ...each, message: `${id}: ${each.message}` }));
    return { id, state: "resolved", warnings };
  }
  // The harness counts these two among its errors.
  const state = outcome === "patch_failure" || outcome === "timeout" ? "error" : "unresolved";
  return { id, state, reason: `${outcome}: ${detail}` };
}

function patchIn({ model_patch: patch }: Row): string {
  if (patch === null || (typeof patch === "string" && patch.trim() === "")) return "";
  if (typeof patch === "string") return withFinalNewline(patch);
  throw new CounterfoilError("invalid_prediction", "it has no model_patch, as text or null");
}

function reportOf(all: readonly string[], graded: readonly Graded[], findings: Finding[]): RunReport {
  const having = (...states: Graded["state"][]) =>
    graded.filter(({ state }) => states.includes(state)).map(({ id }) => id);
  const submitted = new Set(graded.map(({ id }) => id));
  const lists = {
    submitted: [...submitted],
    completed: having("resolved", "unresolved"),
    resolved: having("resolved"),
    unresolved: having("unresolved"),
    empty_patch: having("empty_patch"),
    error: having("error", "infra_failure"),
    infra_failure: having("infra_failure"),
    ambiguous_failure: [],
  };
  return {
    schema_version: 2,
    total_instances: all.length,
    ...Object.fromEntries(Object.entries(lists).map(([name, ids]) => [`${name}_instances`, ids.length])),
    ...Object.fromEntries(Object.entries(lists).map(([name, ids]) => [`${name}_ids`, ids])),
    incomplete_ids: all.filter((id) => !submitted.has(id)),
    failure_reasons: Object.fromEntries(graded.flatMap(({ id, reason }) => (reason ? [[id, reason]] : []))),
    findings: [...findings, ...graded.flatMap(({ warnings = [] }) => warnings)],
  } as RunReport;
}
