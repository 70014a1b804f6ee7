// Listens to Mocha's runner, so that the project's own reporter stays.
import { resolve } from "node:path";
import { type Claim, claim, isSelected, messageOf, type ReportLine, traceOf } from "../../reporting/writer.js";
import type { ReportedTest } from "../../results.js";

interface Runnable {
  title: string;
  type?: string;
  file?: string;
  parent?: Suite;
  currentRetry?(): number;
}

interface Suite extends Runnable {
  tests: Runnable[];
  suites: Suite[];
  root?: boolean;
  addTest(test: Runnable): void;
}

interface MochaRunner {
  total: number;
  on(event: string, listener: (runnable: Runnable, error?: unknown) => void): void;
}

interface Mocha {
  files: string[];
  suite: Suite;
  options: { bail?: boolean; parallel?: boolean };
  _reporter?: { name: string };
  loadFilesAsync?(this: Mocha, ...args: unknown[]): Promise<unknown>;
  run(this: Mocha, ...args: unknown[]): MochaRunner;
}

interface Session extends Claim {
  mocha: Mocha;
  write(line: ReportLine): void;
  /** Failing tests of our own, so that the exit code tells of a file that did not load. */
  unloadable: Set<Runnable>;
}

let session: Session | undefined;

/** Undefined for a Mocha that one of the tests starts. */
function sessionOf(mocha: Mocha): Session | undefined {
  const claimed = session ? undefined : claim("mocha");
  if (claimed) session = { ...claimed, mocha, write: claimed.open(), unloadable: new Set() };
  return session?.mocha === mocha ? session : undefined;
}

export function hook({
  exports,
}: {
  exports: { prototype: Mocha; Test: new (title: string, body: () => void) => Runnable };
}) {
  const { prototype } = exports;
  // Mocha may be installed under any name, so another package's file can end up here.
  if (typeof prototype?.run !== "function" || !exports.Test) return;
  const { loadFilesAsync, run } = prototype;

  // Left alone, one file that cannot load would keep Mocha from running any test.
  prototype.loadFilesAsync &&= async function (...args) {
    const own = sessionOf(this);
    if (!own) return loadFilesAsync?.apply(this, args);
    const { files } = this;
    const failures = new Map<string, unknown>();
    for (const file of files) {
      this.files = [file];
      await loadFilesAsync?.apply(this, args).catch((error: unknown) => failures.set(resolve(file), error));
    }
    this.files = files;
    for (const [file, error] of failures) {
      const message = messageOf(error);
      own.write({ test: { file, names: [], outcome: "failed", group: "unloadable", message } });
      const test = new exports.Test(`${file} loads`, () => {
        throw error;
      });
      own.unloadable.add(test);
      this.suite.addTest(test);
    }
    return undefined;
  };

  prototype.run = function (...args) {
    const own = sessionOf(this);
    if (!own) return run.apply(this, args);
    const { selection } = own;
    // Every file is loaded, since any may hold hooks for all. Parallel mode has no such hooks.
    if (selection && this.options.parallel) this.files = this.files.filter((file) => resolve(file) in selection);
    if (selection) keepSelected(this.suite, own);
    const runner = run.apply(this, args);
    listen(runner, own);
    return runner;
  };
}

function namesOf(runnable: Runnable | undefined): string[] {
  const { titlePath } = Object(runnable);
  return typeof titlePath === "function" ? titlePath.call(runnable) : [];
}

const fileOf = (runnable: Runnable | undefined): string | undefined =>
  runnable && (runnable.file ? resolve(runnable.file) : fileOf(runnable.parent));

function keepSelected(suite: Suite, own: Session): void {
  suite.tests = suite.tests.filter((test) => isSelected(own.selection, fileOf(test), namesOf(test)));
  for (const inner of suite.suites) keepSelected(inner, own);
}

function listen(runner: MochaRunner, { mocha, write, unloadable }: Session): void {
  const printedTap = mocha._reporter?.name === "TAP";
  const ended = new Set<Runnable>();
  let hasFailed = false;
  const entry = (test: Runnable, outcome: ReportedTest["outcome"]): ReportedTest => {
    const names = namesOf(test);
    // The ids of Mocha's own TAP stay as they are.
    return {
      file: fileOf(test),
      names,
      outcome,
      ...(printedTap && { label: names.join(" ").replaceAll("#", "").trim() }),
    };
  };
  const end = (test: Runnable, result: ReportedTest) => {
    if (!unloadable.has(test)) write({ test: result });
    ended.add(test);
  };
  runner.on("test", (test) => unloadable.has(test) || write({ running: entry(test, "failed") }));
  runner.on("pass", (test) => end(test, { ...entry(test, "passed"), ...(test.currentRetry?.() && { retried: true }) }));
  runner.on("pending", (test) => end(test, entry(test, "skipped")));
  runner.on("fail", (failed, error) => {
    hasFailed = true;
    const message = messageOf(error);
    if (failed.type === "test" && !ended.has(failed))
      return end(failed, { ...entry(failed, "failed"), message, trace: traceOf(error) });
    // A failed hook, or an error that came after its test had ended.
    const names = namesOf(failed).slice(0, -1);
    const group = failed.type === "hook" && failed.title.startsWith('"before') ? "unloadable" : "ran";
    const whole = names.length === 0 && { label: failed.title.replace(/ (for|in) ".*/s, ""), folder: process.cwd() };
    write({ test: { file: whole ? undefined : fileOf(failed), names, outcome: "failed", group, message, ...whole } });
  });
  // A last hook may end the process, to get past an open handle.
  const atExit = () => runner.total > 0 && ended.size >= runner.total && write({ printedTap, end: true });
  process.prependOnceListener("exit", atExit);
  runner.on("end", () => {
    process.off("exit", atExit);
    write({ printedTap, stoppedEarly: hasFailed && Boolean(mocha.options.bail), end: true });
    session = undefined;
  });
}
