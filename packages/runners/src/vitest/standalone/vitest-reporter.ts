import { claim, isSelected, messageOf, traceOf } from "../../reporting/writer.js";
import type { ReportedTest } from "../../results.js";

/** The part of vitest's task tree that has kept its shape since version 1. */
interface Task {
  name: string;
  mode: string;
  fails?: boolean;
  filepath?: string;
  projectName?: string;
  tasks?: Task[];
  result?: { state: string; errors?: unknown[]; retryCount?: number };
}

/** A file to run: an object since version 2.1, and a pair before. */
type Specification = { moduleId: string } | [project: unknown, file: string];

interface Vitest {
  config: { bail?: number };
  runFiles?(files: Specification[], ...rest: unknown[]): Promise<unknown>;
}

const claimed = claim("vitest", "COUNTERFOIL_VITEST_REPORTS");
const selection = claimed?.selection;
const write = claimed?.open();

const hasRun = (task: Task): boolean => task.tasks?.some(hasRun) ?? /^(pass|fail)$/.test(task.result?.state ?? "");

function* testsOf(file: Task, task: Task, names: string[]): Generator<ReportedTest> {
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
  for (const child of task.tasks) yield* testsOf(file, child, [...names, child.name]);
}

export default class Reporter {
  #bails = false;
  #ended = false;

  onInit(vitest: Vitest): void {
    this.#bails = Boolean(vitest.config.bail);
    const runFiles = vitest.runFiles?.bind(vitest);
    if (!selection || !runFiles) return;
    const isChosen = (file: Specification) => ("moduleId" in file ? file.moduleId : file[1]) in selection;
    vitest.runFiles = (files, ...rest) => runFiles(files.filter(isChosen), ...rest);
  }

  /** Vitest 3 and later. */
  onTestRunEnd(modules: { task: Task }[], errors: unknown[]): void {
    this.onFinished(
      modules.map(({ task }) => task),
      errors,
    );
  }

  onFinished(files: Task[] = [], errors: unknown[] = []): void {
    if (this.#ended) return;
    this.#ended = true;
    const tests = files.flatMap((file) => [...testsOf(file, file, [])]);
    for (const error of errors) {
      const file = Object(error).VITEST_TEST_PATH;
      tests.push({ file, names: ["unhandled error"], outcome: "failed", group: "ran", message: messageOf(error) });
    }
    for (const test of tests) write?.({ test });
    write?.({ stoppedEarly: this.#bails && tests.some(({ outcome }) => outcome === "failed"), end: true });
  }
}
