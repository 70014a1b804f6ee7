import { availableParallelism } from "node:os";
import { basename } from "node:path";
import { CounterfoilError, type Finding, groupBy, inParallel, sha256Hex, UsageError } from "@counterfoil/core/internal";
import type { SandboxOptions } from "@counterfoil/exec";
import { isInShard, type OpenTask, type Shard, type TaskFacts, withTasks } from "@counterfoil/qualify/internal";
import { loadSigningKey, needsReview, prepareReceiptsFolder, writeReceipt } from "@counterfoil/receipts/internal";
import { EMPTY_PATCH, judgePatch, ungraded, type Verdict } from "../agents/judge.js";
import { attemptBody, checkName, settledAttempts } from "../agents/receipt.js";
import { usageIn } from "../agents/usage.js";
import { naming, ofOneTask } from "../failures.js";
import { withFinalNewline } from "./instance.js";
import { lastOfEach, type Row, readRows } from "./records.js";

export interface PredictionOptions extends SandboxOptions {
  root: string;
  /** A file of SWE-bench's predictions, or the word `gold` for each task's own fix. */
  predictions: string;
  /** A clone to use in place of the ones that the tasks name. */
  dir?: string;
  /** A receipts folder, which gets one for each prediction. Default: none. */
  out?: string;
  /** A private key's file, to sign them with. */
  sign?: string;
  /** The agent's name on the leaderboard. Default: each record's `model_name_or_path`, or else the file's name. */
  name?: string;
  /** Which of the agent's attempts these are. Default: the next one, unless the same patch has a receipt. */
  attempt?: number;
  /** Runs every prediction that passes beside the task's own fix, and not only one that may hold a special case. */
  compare?: boolean;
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
    /** The resolved ones that something casts doubt on. */
    suspect_ids: string[];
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
  const { predictions, shard, out, compare = false, jobs = availableParallelism() } = options;
  const given = predictions === "gold" ? undefined : lastOfEach(await readRows(predictions));
  const isOurs = (id: string) => !shard || isInShard(id, shard);
  const record = out === undefined ? undefined : await recorder(out, options);
  const protect = out === undefined ? undefined : { receipts: out, key: options.sign };
  return withTasks({ ...options, compare, protect, share: true, runs: jobs }, async (tasks) => {
    const ids = (given ? [...given.byId.keys()] : tasks.ids).filter(isOurs).sort();
    let done = 0;

    async function gradeOne(id: string): Promise<Graded> {
      const [started_at, task, row] = [new Date().toISOString(), tasks.read(id), given?.byId.get(id)];
      const patch = row ? Buffer.from(patchIn(row)) : task.repository?.bytesOf(task.repository.manifest.fix);
      if (!patch) throw new CounterfoilError("not_a_repository_task", "a CodeVetter task has no patch as its fix");
      const judge = (open: OpenTask) => judgePatch(open, patch);
      const verdict = await (patch.length > 0 ? tasks.open(id, judge) : Promise.resolve(EMPTY_PATCH)).catch(
        (thrown: unknown) => {
          const { code, message } = ofOneTask(thrown);
          return ungraded("no_verdict", code, message);
        },
      );
      await record?.(task, row, { started_at, patch, verdict });
      return gradedOf(id, verdict);
    }

    // While some tests run, the next patches are made ready, so that no core waits for git.
    const graded = await inParallel(ids, 2 * jobs, async (id) => {
      const result = await gradeOne(id).catch((thrown: unknown): Graded => {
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

const NO_OUTPUT = { text: "", bytes: 0, truncated: false };
const NOT_OBSERVED = {
  code: "agent_not_observed",
  message: "The patch was made elsewhere, so nothing is known of what its agent could read.",
};

/** Returns the way to keep a receipt of one prediction. One that is graded again does not count twice. */
async function recorder(out: string, { predictions, attempt: asked, ...options }: PredictionOptions) {
  if (options.name !== undefined) checkName(options.name);
  if (asked !== undefined && !(Number.isInteger(asked) && asked >= 1))
    throw new UsageError("usage", "attempt must be a whole number from 1");
  const sign = options.sign === undefined ? undefined : loadSigningKey(options.sign);
  prepareReceiptsFolder(out);
  const receipts = (await settledAttempts([out])).map(({ receipt }) => receipt);
  const earlier = groupBy(receipts, ({ agent, task_id, inputs }) => [agent.name, task_id, inputs.manifest].join("\0"));

  return async (
    task: TaskFacts,
    row: Row | undefined,
    made: { started_at: string; patch: Buffer; verdict: Verdict },
  ) => {
    const usage = usageIn(row);
    const name = options.name ?? usage.model ?? basename(predictions).slice(0, 200);
    const own = earlier.get([name, task.id, task.inputs.manifest].join("\0")) ?? [];
    const digest = sha256Hex(made.patch);
    if (own.some(({ attempt, patch }) => (asked === undefined ? patch.sha256 === digest : attempt === asked))) return;
    const attempt = asked ?? Math.max(0, ...own.map((each) => each.attempt)) + 1;
    const unrun = { exit_code: null, signal: null, timed_out: false, seconds: 0, stdout: NO_OUTPUT, stderr: NO_OUTPUT };
    const agent = { name, command: ["task", "grade", "--predictions", basename(predictions)], ...unrun };
    const verdict = { ...made.verdict, limitations: [NOT_OBSERVED, ...made.verdict.limitations] };
    await writeReceipt(await attemptBody(task, out, { ...made, attempt, agent, usage, verdict }), { out, sign });
  };
}

function gradedOf(id: string, { outcome, detail, findings }: Verdict): Graded {
  if (outcome === "empty_patch") return { id, state: outcome };
  if (outcome === "no_verdict") return { id, state: "infra_failure", reason: `${findings[0]?.code}: ${detail}` };
  if (outcome === "pass")
    return {
      id,
      state: "resolved",
      warnings: findings.map((each) => ({ ...each, message: `${id}: ${each.message}` })),
    };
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
    suspect_ids: graded.filter(({ warnings }) => warnings?.some(needsReview)).map(({ id }) => id),
    failure_reasons: Object.fromEntries(graded.flatMap(({ id, reason }) => (reason ? [[id, reason]] : []))),
    findings: [...findings, ...graded.flatMap(({ warnings = [] }) => warnings)],
  } as RunReport;
}
