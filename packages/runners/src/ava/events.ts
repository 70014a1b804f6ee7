// Turns the events of an AVA run into results.
import { messageOf, traceOf } from "../reporting/writer.js";
import type { ReportedTest } from "../results.js";

interface AvaError {
  /** Set where one of AVA's own checks did not hold. */
  assertion?: string;
  message?: string;
  stack?: string;
  formattedDetails?: { label: string; formatted: string }[];
}

export interface AvaEvent {
  type: string;
  testFile?: string;
  title?: string;
  skip?: boolean;
  todo?: boolean;
  knownFailing?: boolean;
  err?: AvaError;
}

const ENDS_A_FILE =
  /^(uncaught-exception|unhandled-rejection|worker-failed|missing-ava-import|process-exit|internal-error)$/;

function failure(error: AvaError = {}) {
  const { assertion, message = "", stack = "", formattedDetails = [] } = error;
  const details = formattedDetails.map(({ label, formatted }) => `${label}\n${formatted}`).join("\n");
  // AVA wraps whatever a test throws, and gives it the stack of the cause.
  const thrown = formattedDetails.length > 0 ? `${stack.split("\n    at ")[0]}\n${message}` : messageOf(error);
  const text = assertion ? `AssertionError: ${assertion} ${message}\n${details}` : thrown;
  return { outcome: "failed", message: text, trace: traceOf(error) } as const;
}

export class AvaResults {
  /** A test has no outcome while it is selected and has not ended. */
  readonly #tests = new Map<string, Omit<ReportedTest, "outcome"> & Partial<ReportedTest>>();
  readonly #groups: ReportedTest[] = [];
  #hasTimedOut = false;

  add({ type, testFile: file, title = "", skip, todo, knownFailing, err }: AvaEvent): void {
    const set = (name: string, result: Partial<ReportedTest>) =>
      this.#tests.set(`${file}\0${name}`, { file, names: [name], ...result });
    const hooked = type === "hook-failed" && this.#hookedBy(file, title);
    // One that is never selected was left out by `test.only`.
    if (type === "declared-test") set(title, { outcome: "skipped" });
    else if (type === "selected-test" && !skip && !todo) set(title, {});
    else if (type === "test-passed") set(title, { outcome: knownFailing ? "skipped" : "passed" });
    else if (type === "test-failed") set(title, failure(err));
    else if (hooked) set(hooked, failure(err));
    else if (type === "timeout") this.#hasTimedOut = true;
    else if ((type === "hook-failed" || ENDS_A_FILE.test(type)) && !this.#groups.some((each) => each.file === file)) {
      const hasRun = this.#in(file).some(({ outcome }) => outcome === "passed" || outcome === "failed");
      const cause = failure(err ?? { message: type.replaceAll("-", " ") });
      this.#groups.push({ file, names: file ? [] : ["AVA"], group: hasRun ? "ran" : "unloadable", ...cause });
    }
  }

  tests(): ReportedTest[] {
    const unloadable = new Set(this.#groups.flatMap(({ file, group }) => (group === "unloadable" ? file : [])));
    const own = [...this.#tests.values()].flatMap(({ outcome, ...test }): ReportedTest[] => {
      if (unloadable.has(test.file)) return [];
      if (outcome) return [{ ...test, outcome }];
      return this.#hasTimedOut ? [{ ...test, outcome: "failed", message: "timed out" }] : [];
    });
    return [...own, ...this.#groups];
  }

  #in(file: string | undefined) {
    return [...this.#tests.values()].filter((test) => test.file === file);
  }

  /** The title of the test for which a `beforeEach` or `afterEach` hook ran. */
  #hookedBy(file: string | undefined, hook: string): string | undefined {
    return this.#in(file).find(({ names }) => hook.endsWith(` for ${names[0]}`))?.names[0];
  }
}
