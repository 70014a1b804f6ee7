import { claim, isSelected, traceOf } from "../../reporting/writer.js";
import type { ReportedTest } from "../../results.js";

interface TestError {
  message?: string;
  value?: string;
  stack?: string;
  location?: { file: string };
}

interface Suite {
  parent?: Suite;
  location?: { file: string };
  allTests(): TestCase[];
}

interface TestCase {
  parent: Suite;
  expectedStatus: string;
  results: { status: string; errors: TestError[] }[];
  /** The root, the project, the file, each group, and the test. */
  titlePath(): string[];
  outcome(): "skipped" | "expected" | "unexpected" | "flaky";
}

const fileOf = (suite: Suite): string | undefined =>
  suite.parent?.location ? fileOf(suite.parent) : suite.location?.file;

function failure(errors: TestError[]) {
  // A check that waits in vain also uses up the test's time, which is then listed first.
  const error = errors.find(({ message }) => message?.includes("expect(")) ?? errors[0] ?? {};
  return { outcome: "failed", message: error.message ?? error.value, trace: traceOf(error) } as const;
}

function resultOf(test: TestCase): ReportedTest | undefined {
  const [, project, , ...names] = test.titlePath();
  const entry = { file: fileOf(test.parent), project: project || undefined, names };
  const outcome = test.outcome();
  if (outcome === "unexpected") return { ...entry, ...failure(test.results.at(-1)?.errors ?? []) };
  if (test.expectedStatus !== "passed") return { ...entry, outcome: "skipped" };
  // Nobody chose to skip it. An earlier failure kept it from running.
  if (outcome === "skipped") return { ...entry, outcome: "failed", derived: true, message: "it did not run" };
  return { ...entry, outcome: "passed", ...(outcome === "flaky" && { retried: true }) };
}

export default class Reporter {
  readonly #claimed = claim("playwright");
  readonly #write = this.#claimed?.open();
  readonly #errors: TestError[] = [];
  #suite: Suite | undefined;
  #stops = false;

  constructor() {
    delete process.env.PW_TEST_REPORTER;
  }

  printsToStdio(): boolean {
    return false;
  }

  onBegin({ maxFailures }: { maxFailures: number }, suite: Suite): void {
    [this.#suite, this.#stops] = [suite, maxFailures > 0];
  }

  onError(error: TestError): void {
    this.#errors.push(error);
  }

  onEnd(): void {
    const all = this.#suite?.allTests() ?? [];
    const hasRun = all.some(({ results }) => results.length > 0);
    const tests = (hasRun ? all : []).flatMap((test) => resultOf(test) ?? []);
    const stoppedEarly = this.#stops && tests.some(({ derived }) => derived);
    for (const test of tests) {
      const isLeftOut = test.derived
        ? stoppedEarly
        : test.outcome === "skipped" && !isSelected(this.#claimed?.selection, test.file, test.names);
      if (!isLeftOut) this.#write?.({ test });
    }
    if (this.#errors.length > 0 && !stoppedEarly) {
      // One file that does not load, or a server that does not start, keeps every test from running.
      const whole = hasRun ? ({ group: "ran" } as const) : ({ group: "unloadable", folder: process.cwd() } as const);
      this.#write?.({ test: { label: "playwright test", names: [], ...whole, ...failure(this.#errors) } });
    }
    this.#write?.({ stoppedEarly, end: true });
  }
}
