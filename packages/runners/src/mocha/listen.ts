import { resolve } from "node:path";
import { isSelected, messageOf, type ReportLine, traceOf } from "../reporting/writer.js";
import type { ReportedTest } from "../results.js";
import type { Selection } from "../runner.js";
import { theSwitch } from "../serving/switch.js";
import type { MochaRunner, Runnable, Suite } from "./model.js";

function namesOf(runnable: Runnable | undefined): string[] {
  const { titlePath } = Object(runnable);
  return typeof titlePath === "function" ? titlePath.call(runnable) : [];
}

export const fileOf = (runnable: Runnable | undefined): string | undefined =>
  runnable && (runnable.file ? resolve(runnable.file) : fileOf(runnable.parent));

/** Takes all other tests out of the suites, until the function that it returns is called. */
export function keepSelected(suite: Suite, selection: Selection): () => void {
  const { tests } = suite;
  suite.tests = tests.filter((test) => isSelected(selection, fileOf(test), namesOf(test)));
  const inner = suite.suites.map((each) => keepSelected(each, selection));
  return () => {
    suite.tests = tests;
    for (const restore of inner) restore();
  };
}

interface Listening {
  printedTap?: boolean;
  bails?: boolean;
  /** Failing tests of our own, so that the exit code tells of a file that did not load. */
  unloadable?: Set<Runnable>;
}

export function listen(runner: MochaRunner, write: (line: ReportLine) => void, listening: Listening): void {
  const { printedTap, bails = false, unloadable = new Set() } = listening;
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
  runner.on("test", (test) => theSwitch()?.mark(namesOf(test)));
  runner.on("test end", () => theSwitch()?.mark([]));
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
    write({ printedTap, stoppedEarly: hasFailed && bails, end: true });
  });
}
