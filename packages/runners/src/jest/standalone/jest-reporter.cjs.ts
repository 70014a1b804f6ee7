import { claim, isSelected, messageOf, traceOf } from "../../reporting/writer.js";
import type { ReportedTest } from "../../results.js";

interface Assertion {
  ancestorTitles: string[];
  title: string;
  status: string;
  failing?: boolean;
  invocations?: number;
  failureMessages?: string[];
}

interface FileResult {
  testFilePath: string;
  displayName?: { name: string } | string;
  testExecError?: unknown;
  failureMessage?: string;
  testResults: Assertion[];
}

interface Totals {
  numTotalTestSuites: number;
  runExecError?: unknown;
}

const withoutStack = (text: string) => text.replace(/\n\s+at .*/g, "").trim();

export default class Reporter {
  readonly #claimed = claim("jest");
  readonly #write = this.#claimed?.open();
  #files = 0;

  onTestResult(_: unknown, result: FileResult): void {
    this.#files++;
    for (const test of this.#testsOf(result)) this.#write?.({ test });
  }

  onRunComplete(_: unknown, { numTotalTestSuites, runExecError }: Totals): void {
    if (runExecError) this.#write?.({ fault: `jest failed: ${messageOf(runExecError)}` });
    this.#write?.({ stoppedEarly: this.#files < numTotalTestSuites, end: true });
  }

  *#testsOf({ testFilePath: file, displayName, testExecError, failureMessage, testResults }: FileResult) {
    const project = typeof displayName === "string" ? displayName : displayName?.name;
    if (testExecError) {
      const text = Object(testExecError).message || failureMessage || "";
      const hasRun = testResults.length > 0 || /child process exceptions|worker process .* terminated/.test(text);
      const group = hasRun ? "ran" : "unloadable";
      yield { file, project, names: [], outcome: "failed", group, message: withoutStack(text) } satisfies ReportedTest;
    }
    for (const { ancestorTitles, title, status, failing, invocations = 1, failureMessages } of testResults) {
      const names = [...ancestorTitles, title];
      // Jest calls a test passed when it fails as `test.failing` said it would.
      const outcome = status === "failed" ? "failed" : status === "passed" && !failing ? "passed" : "skipped";
      if (outcome === "skipped" && !isSelected(this.#claimed?.selection, file, names)) continue;
      const message = outcome === "failed" ? withoutStack(failureMessages?.[0] ?? "") : undefined;
      const retried = outcome === "passed" && invocations > 1;
      const trace = traceOf(failureMessages?.[0]);
      yield { file, project, names, outcome, message, trace, ...(retried && { retried }) } satisfies ReportedTest;
    }
  }
}
