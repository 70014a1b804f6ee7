import { isSelected, messageOf, traceOf } from "../reporting/writer.js";
import type { ReportedTest } from "../results.js";
import type { Selection } from "../runner.js";

/** The part of vitest's task tree that has kept its shape since version 1. */
export interface Task {
  name: string;
  mode: string;
  fails?: boolean;
  filepath?: string;
  projectName?: string;
  tasks?: Task[];
  result?: { state: string; errors?: unknown[]; retryCount?: number };
}

const hasRun = (task: Task): boolean => task.tasks?.some(hasRun) ?? /^(pass|fail)$/.test(task.result?.state ?? "");

export function* testsOf(
  file: Task,
  selection: Selection | undefined,
  task = file,
  names: string[] = [],
): Generator<ReportedTest> {
  const { state, errors = [], retryCount } = task.result ?? {};
  const test = { file: file.filepath, project: file.projectName || undefined, names };
  const failure = { ...test, outcome: "failed", message: errors[0] ? messageOf(errors[0]) : undefined } as const;
  if (!task.tasks) {
    if (state === "fail") yield { ...failure, trace: traceOf(errors[0]) };
    // Vitest calls a test passed when it fails as `test.fails` said it would.
    else if (state === "pass" && !task.fails)
      yield { ...test, outcome: "passed", ...(retryCount && { retried: true }) };
    else if (isSelected(selection, file.filepath, names)) yield { ...test, outcome: "skipped" };
    return;
  }
  // A file or a group has errors of its own when it fails to load, or a hook fails.
  if (errors.length > 0) yield { ...failure, group: hasRun(task) ? "ran" : "unloadable" };
  // The tests that a failed hook hid are listed as skipped, which nobody chose.
  if (errors.length > 0 && !hasRun(task)) return;
  for (const child of task.tasks) yield* testsOf(file, selection, child, [...names, child.name]);
}
