import type { Outcome, ReportedTest } from "../results.js";

/** One line of `go test -json`. */
export interface GoEvent {
  Action: string;
  Package?: string;
  ImportPath?: string;
  Test?: string;
  Output?: string;
  FailedBuild?: string;
}

const OUTCOMES: Record<string, Outcome> = { pass: "passed", fail: "failed", skip: "skipped" };
const FRAMING = /^\s*(=== [A-Z]+ |--- [A-Z]+: |(PASS|FAIL|ok)\b|exit status \d+$)/;
const MAX_OUTPUT = 4000;

interface Package {
  tests: Map<string, { outcome?: Outcome; output: string; hasFailed?: boolean; isPaused?: boolean }>;
  output: string;
  outcome?: Outcome;
  failedBuild?: string;
}

/** Gathers the events of one `go test` into results. `place` is a test's package until its file is known. */
export class GoResults {
  readonly #packages = new Map<string, Package>();
  readonly #buildOutput = new Map<string, string>();

  add({ Action, Package: name, ImportPath = "", Test, Output = "", FailedBuild }: GoEvent): void {
    if (Action === "build-output")
      this.#buildOutput.set(ImportPath, (this.#buildOutput.get(ImportPath) ?? "") + Output);
    if (name === undefined) return;
    const owner: Package = this.#packages.get(name) ?? { tests: new Map(), output: "" };
    this.#packages.set(name, owner);
    if (FailedBuild || /^FAIL\s+\S+ \[(build|setup) failed\]/.test(Test ? "" : Output))
      owner.failedBuild = FailedBuild ?? "";
    if (Test && Action === "run" && !owner.tests.has(Test)) owner.tests.set(Test, { output: "" });
    const subject = Test ? owner.tests.get(Test) : owner;
    if (!subject) return;
    if (!FRAMING.test(Output) && subject.output.length < MAX_OUTPUT) subject.output += Output;
    subject.outcome = OUTCOMES[Action] ?? subject.outcome;
    if (Test && /^(pause|cont)$/.test(Action)) Object.assign(subject, { isPaused: Action === "pause" });
    // Under -count a test runs several times, and one failure is a failure.
    if (Test && Action === "fail") Object.assign(subject, { hasFailed: true });
  }

  get packages(): string[] {
    return [...this.#packages.keys()];
  }

  *tests(): Generator<ReportedTest> {
    for (const [name, owner] of this.#packages) {
      const tests = [...testsOf(name, owner)];
      yield* tests;
      const crashed = [...owner.tests.values()].some(({ outcome, output }) => !outcome || /^panic: /m.test(output));
      const isExplained = !crashed && tests.some(({ outcome }) => outcome === "failed");
      if (!crashed && (owner.outcome !== "failed" || isExplained)) continue;
      const built = this.#buildOutput.get(owner.failedBuild ?? "")?.replace(/^#.*\n/gm, "");
      const message = built || owner.output || (crashed ? "a test crashed, and the later ones did not run" : undefined);
      const group = tests.length > 0 ? "ran" : "unloadable";
      yield {
        label: name,
        place: name,
        names: [],
        outcome: "failed",
        group,
        message,
        ...(crashed && { derived: true }),
      };
    }
  }
}

function* testsOf(name: string, { tests }: Package): Generator<ReportedTest> {
  const failed = [...tests].filter(([, { outcome, hasFailed }]) => hasFailed || !outcome).map(([test]) => test);
  const parents = new Set(failed.flatMap((test) => test.split("/").map((_, at, all) => all.slice(0, at).join("/"))));
  for (const [test, { outcome, output, hasFailed, isPaused }] of tests) {
    // A parallel test that was still waiting when another crashed has not run.
    if (!outcome && isPaused) continue;
    if (test.startsWith("Benchmark") && !hasFailed) continue;
    const entry = { label: `${name}::${test}`, place: name, names: test.split("/") };
    if (outcome && !hasFailed) yield { ...entry, outcome };
    else {
      const derived = parents.has(test) && output.trim() === "";
      yield { ...entry, outcome: "failed", message: output.replace(/^\s+/gm, ""), ...(derived && { derived }) };
    }
  }
}
