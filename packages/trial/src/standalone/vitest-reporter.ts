import { writeFileSync } from "node:fs";
import type { ReportedTest } from "../reports/model.js";

/** The part of vitest's task tree that has kept its shape since version 1. */
interface Task {
  name: string;
  mode: string;
  fails?: boolean;
  filepath?: string;
  projectName?: string;
  tasks?: Task[];
  result?: { state: string; errors?: unknown[] };
}

function* testsOf(file: Task, task: Task, names: string[]): Generator<ReportedTest> {
  const state = task.result?.state;
  const test = { file: file.filepath, project: file.projectName || undefined, names };
  if (!task.tasks) {
    // Vitest calls a test passed when it fails as `test.fails` said it would.
    yield { ...test, outcome: state === "pass" && !task.fails ? "passed" : state === "fail" ? "failed" : "skipped" };
    return;
  }
  // A file or a group has errors of its own when it fails to load, or a hook fails.
  if (task.result?.errors?.length) {
    yield { ...test, outcome: "failed", group: task === file && task.tasks.length === 0 ? "unloadable" : "ran" };
  }
  for (const child of task.tasks) yield* testsOf(file, child, [...names, child.name]);
}

export default class Reporter {
  /** Vitest 3 and later. */
  onTestRunEnd(modules: { task: Task }[]): void {
    this.onFinished(modules.map(({ task }) => task));
  }

  onFinished(files: Task[] = []): void {
    const tests = files.flatMap((file) => [...testsOf(file, file, [])]);
    writeFileSync(process.env.COUNTERFOIL_VITEST_REPORT ?? "", JSON.stringify(tests));
  }
}
