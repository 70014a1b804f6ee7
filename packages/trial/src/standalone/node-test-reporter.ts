// Node's own JUnit reporter names no files, so that tests with one title cannot be told apart.
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import type { TestEvent } from "node:test/reporters";
import type { ReportedTest } from "../reports/model.js";

type Ending = Extract<TestEvent, { type: "test:pass" | "test:fail" }>;

export default async function* report(events: AsyncIterable<TestEvent>): AsyncGenerator<string> {
  const tests: ReportedTest[] = [];
  const titles: string[] = [];
  const threw = new Set<string>();
  for await (const event of events) {
    if (event.type === "test:start") titles.splice(event.data.nesting, titles.length, event.data.name);
    // Node ends its account of an uncaught error with its version.
    if (event.type === "test:stderr" && /^Node\.js v\d/m.test(event.data.message)) threw.add(resolve(event.data.file));
    if (event.type !== "test:pass" && event.type !== "test:fail") continue;
    const { file, name, nesting } = event.data;
    const isFile = nesting === 0 && resolve(name) === file;
    const test = isFile ? wholeFile(event, file, threw) : oneTest(event, [...titles.slice(0, nesting), name]);
    if (test) tests.push(test);
  }
  yield JSON.stringify(tests);
}

function oneTest({ type, data }: Ending, names: string[]): ReportedTest | undefined {
  const expectFailure = type === "test:pass" && "expectFailure" in data && data.expectFailure;
  const isSkipped = [data.skip, data.todo, expectFailure].some((reason) => reason !== undefined && reason !== false);
  const outcome = isSkipped ? "skipped" : type === "test:pass" ? "passed" : "failed";
  if (data.details.type !== "suite") return { file: data.file, names, outcome };
  const error = "error" in data.details ? data.details.error : undefined;
  const isOnlyASum =
    outcome === "passed" || (error && "failureType" in error && error.failureType === "subtestsFailed");
  return isOnlyASum ? undefined : { file: data.file, names, outcome, group: "ran" };
}

function wholeFile({ type }: Ending, file: string, threw: Set<string>): ReportedTest | undefined {
  const isScript = !readFileSync(file, "utf8").includes("node:test");
  if (type === "test:fail")
    return { file, names: [], outcome: "failed", group: threw.has(file) ? "unloadable" : "ran" };
  // A plain script passes by exiting with 0. A file that meant to declare tests, and reported none, has not.
  return isScript ? { file, names: [], outcome: "passed", group: "ran" } : undefined;
}
