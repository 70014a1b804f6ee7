import { CounterfoilError, decodeText, type Finding, type Limitation } from "@counterfoil/core";
import { type FilePatch, parsePatch, touchedPaths } from "@counterfoil/patch";
import { someOf, unrun } from "./attempts.js";
import { conditionsOf, type RunOptions } from "./conditions.js";
import { readNamedTask } from "./corpus/open.js";
import { type Attempt, type Rig, refusalFindings, type Task } from "./model.js";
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
export async function gradePatch(options: GradeOptions): Promise<Grade> {
  const { root, task: task_id, patch } = options;
  const isEmpty = (typeof patch === "string" ? patch : decodeText(patch)).trim() === "";
  const parsed = isEmpty ? { ok: true, files: [], findings: [] } : parsePatch(patch);
  const gradeOf = (
    { outcome, cause, results, stdout, stderr }: Attempt,
    restored: string[],
    limitations: Limitation[],
  ): Grade => ({
    task_id,
    resolved: outcome === "pass",
    outcome,
    detail: cause ?? "every listed test passes",
    results,
    restored,
    findings: [
      ...parsed.findings,
      ...(cause === null || !parsed.ok ? [] : [{ code: outcome, severity: "error" as const, message: cause }]),
    ],
    limitations,
    stdout,
    stderr,
  });
  try {
    const task = readNamedTask(root, task_id);
    if (!parsed.ok) return gradeOf(unrun("patch_failure", "the patch cannot be read"), [], []);
    return await withRig(task, conditionsOf(options), async (rig) => {
      const attempt = await rig.grade(parsed.files);
      if (reachedNoTest(attempt)) await requireWorkingBaseline(rig);
      const grade = gradeOf(attempt, attempt.restored, rig.limitations());
      if (grade.resolved) grade.findings.push(...routeFindings(task, parsed.files));
      return grade;
    });
  } catch (error) {
    const faults = refusalFindings(error).map(({ path, message }) => `${path}: ${message}`);
    throw new CounterfoilError("invalid_task", `the task cannot grade anything: ${faults.join("; ")}`);
  }
}

/** No list of runners' files is complete, so a pass by another route than the fix's deserves a reader. */
function routeFindings(task: Task, patch: readonly FilePatch[]): Finding[] {
  const touched = new Set(touchedPaths(patch));
  const known = task.format === "repository" ? touchedPaths(task.fix) : task.fix.map(({ path }) => path);
  if (known.some((path) => touched.has(path))) return [];
  const message = `the patch passes without changing ${someOf(known)}, as the known fix does; read it`;
  return [{ code: "solved_elsewhere", severity: "warning", message }];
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
