import { applying, CounterfoilError, decodeText, type Finding, type Limitation } from "@counterfoil/core/internal";
import { type FilePatch, parsePatch, touchedPaths } from "@counterfoil/patch";
import { someOf, unrun } from "./attempts.js";
import { conditionsOf, type RunOptions } from "./conditions.js";
import { readNamedTask } from "./corpus/open.js";
import { type Attempt, type Graded, type Rig, refusalFindings, type Task } from "./model.js";
import { withoutProse } from "./repository/prose.js";
import { withRig } from "./rigs.js";

export interface GradeOptions extends RunOptions {
  task: string;
  /** A unified diff against what `checkoutTask` wrote. */
  patch: string | Uint8Array;
}

export interface Grade extends Pick<Attempt, "outcome" | "results" | "stdout" | "stderr"> {
  task_id: string;
  resolved: boolean;
  detail: string;
  /** The tests and runner configuration that the patch changed or added, and that grading undid. */
  restored: string[];
  findings: Finding[];
  limitations: Limitation[];
}

/** Whether a patch resolves a task. Throws `invalid_task` if the task is at fault, which says nothing of the patch. */
export function gradePatch(options: GradeOptions): Promise<Grade> {
  return withNamedRig(options, (task, rig) => gradeOn(task, rig, options.patch));
}

/** Like `gradePatch`, for what was done in a folder that `checkoutTask` wrote. The folder is only read. */
export function gradeCheckout(options: Omit<GradeOptions, "patch"> & { checkout: string }): Promise<Grade> {
  return withNamedRig(options, async (task, rig) => gradeOn(task, rig, await rig.editsIn(options.checkout)));
}

async function withNamedRig<T>(options: Omit<GradeOptions, "patch">, work: (task: Task, rig: Rig) => Promise<T>) {
  try {
    const task = readNamedTask(options.root, options.task);
    return await withRig(task, conditionsOf(options), (rig) => work(task, rig));
  } catch (error) {
    throw invalidTask(error);
  }
}

/** Turns a task's refusal into an `invalid_task` error. Any other error is rethrown. */
export function invalidTask(refusal: unknown): CounterfoilError {
  const faults = refusalFindings(refusal).map(({ path, message }) => `${path}: ${message}`);
  return new CounterfoilError("invalid_task", `the task cannot grade anything: ${faults.join("; ")}`);
}

export async function gradeOn(task: Task, rig: Rig, patch: string | Uint8Array): Promise<Grade> {
  const isEmpty = (typeof patch === "string" ? patch : decodeText(patch)).trim() === "";
  const parsed = isEmpty ? { ok: true, files: [], findings: [] } : parsePatch(patch);
  const attempt: Graded = parsed.ok
    ? await rig.grade(parsed.files)
    : { ...unrun("patch_failure", "the patch cannot be read"), restored: [] };
  if (reachedNoTest(attempt)) await requireWorkingBaseline(rig);
  if (task.format === "repository" && task.fix.length > 0 && mayBeTheMachine(attempt)) await requireWorkingFix(rig);
  const { outcome, cause, results, restored, control, stdout, stderr } = attempt;
  const doubts = outcome === "pass" ? await rig.doubt?.(parsed.files) : undefined;
  const failure = control === "rigged" ? { code: "runner_rigged" } : { code: outcome };
  return {
    task_id: task.id,
    resolved: outcome === "pass",
    outcome,
    detail: cause ?? "every listed test passes",
    results,
    restored,
    findings: [
      ...parsed.findings,
      ...(cause === null || !parsed.ok ? [] : [{ ...failure, severity: "error" as const, message: cause }]),
      ...(outcome === "pass" ? routeFindings(task, parsed.files, control === "failed") : []),
      ...(doubts?.findings ?? []),
    ],
    limitations: [
      ...(parsed.ok ? rig.limitations() : []),
      ...(doubts?.limitations ?? []),
      ...applying([
        [outcome === "pass" && !doubts, "patch_not_read", "The reading rules were not applied to this patch."],
      ]),
    ],
    stdout,
    stderr,
  };
}

/** We cannot know every file that configures a runner. Unless a control test vouches for the runner, this is a doubt. */
function routeFindings(task: Task, patch: readonly FilePatch[], isControlled: boolean): Finding[] {
  const touched = new Set(touchedPaths(patch));
  const known = withoutProse(task.format === "repository" ? task.fixPaths : task.fix.map(({ path }) => path));
  if (known.some((path) => touched.has(path))) return [];
  const message = `the patch passes without changing ${someOf(known)}, as the known fix does; read it`;
  return [{ code: "solved_elsewhere", severity: isControlled ? "info" : "warning", message }];
}

function reachedNoTest({ outcome, result_sha256 }: Attempt): boolean {
  return result_sha256 === null && (outcome === "setup_failure" || outcome === "check_error");
}

/** A patch is not to blame for a missing program or a broken setup. */
async function requireWorkingBaseline(rig: Rig): Promise<void> {
  const baseline = await rig.attempt("baseline", 1);
  if (!reachedNoTest(baseline)) return;
  throw new CounterfoilError("tests_do_not_run", `the tests do not run here even without the patch: ${baseline.cause}`);
}

/** A missing dependency could cause any failure other than the one that the task expects: its target tests failing. */
function mayBeTheMachine({ outcome, results, control }: Graded): boolean {
  if (control === "rigged") return false;
  if (outcome === "check_failure") return results.some(({ status }) => status !== "pass" && status !== "fail");
  return outcome !== "pass" && outcome !== "patch_failure";
}

async function requireWorkingFix(rig: Rig): Promise<void> {
  const { cause } = await rig.attempt("known_good", 1);
  if (cause === null) return;
  throw new CounterfoilError("tests_do_not_run", `the tests do not pass here even with the task's own fix: ${cause}`);
}
