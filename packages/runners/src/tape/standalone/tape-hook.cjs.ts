// Listens to tape's tests, whose files its TAP does not name.
import { fileURLToPath } from "node:url";
import { inspect } from "node:util";
import { numbering } from "../../ids.js";
import { claim, isSelected, type ReportLine } from "../../reporting/writer.js";
import type { ReportedTest } from "../../results.js";
import { theSwitch } from "../../serving/switch.js";
import { resultOf } from "../comments.js";

interface Assertion {
  ok: boolean;
  name?: string;
  skip?: unknown;
  todo?: unknown;
  expected?: unknown;
  actual?: unknown;
}

interface Test {
  name: string;
  _skip?: unknown;
  _todo?: unknown;
  _cb?: unknown;
  ended?: boolean;
  on(event: "prerun" | "end", listener: () => void): void;
  on(event: "test", listener: (inner: Test) => void): void;
  on(event: "result", listener: (result: Assertion | string) => void): void;
}

interface Results {
  push(this: Results, test: Test): void;
}

interface Watched {
  test: Test;
  entry: ReportedTest;
  assertions: Parameters<typeof resultOf>[0];
  state: "waiting" | "running" | "ended";
}

const watched: Watched[] = [];
const unique = numbering();
let harness: Results | undefined;
let write: ((line: ReportLine) => void) | undefined;

export function hook({ exports: { prototype } }: { exports: { prototype: Results } }): void {
  const { push } = prototype;
  prototype.push = function (test) {
    // A second harness is one that a test made.
    harness ??= this;
    const claimed = harness === this ? claim("tape") : undefined;
    if (!claimed) return push.call(this, test);
    if (!write) {
      write = claimed.open();
      // tape ends the process from a listener of its own.
      process.prependOnceListener("exit", finish);
    }
    const file = declaringFile();
    // A subtest needs its parent to run.
    const parents = Object.entries(claimed.selection ?? {}).map(([path, list]) => [
      path,
      list?.map((names) => names.slice(0, 1)) ?? null,
    ]);
    if (!isSelected(claimed.selection && Object.fromEntries(parents), file, [test.name])) {
      // At exit, tape fails each test that has not ended.
      test.ended = true;
      return undefined;
    }
    watch(test, file, [test.name]);
    return push.call(this, test);
  };
}

/** The outermost file that is loading, since a helper may declare tests on its behalf. */
function declaringFile(): string | undefined {
  const { prepareStackTrace, stackTraceLimit } = Error;
  Object.assign(Error, { prepareStackTrace: (_: Error, frames: unknown) => frames, stackTraceLimit: 50 });
  const frames = new Error().stack as unknown as NodeJS.CallSite[];
  Object.assign(Error, { prepareStackTrace, stackTraceLimit });
  const paths = frames.map((frame) => frame.getFileName() ?? "").filter((path) => path !== __filename);
  const loader = paths.findIndex((path) => path.startsWith("node:internal/"));
  const path = paths
    .slice(0, loader < 0 ? undefined : loader)
    .findLast((each) => each && !/^node:|\/node_modules\//.test(each));
  return path?.startsWith("file:") ? fileURLToPath(path) : path;
}

function watch(test: Test, file: string | undefined, names: string[]): void {
  const own: Watched = { test, entry: { file, names, outcome: "failed" }, assertions: [], state: "waiting" };
  watched.push(own);
  test.on("prerun", () => {
    own.state = "running";
    theSwitch()?.mark(names);
  });
  test.on("end", () => {
    own.state = "ended";
  });
  test.on("test", (inner) => watch(inner, file, [...names, inner.name]));
  test.on("result", (result) => {
    if (typeof result === "string") return;
    const outcome = result.skip || result.todo ? "skipped" : result.ok ? "passed" : "failed";
    const compared = outcome === "failed" && "expected" in result;
    const message = compared ? `expected ${inspect(result.expected)}, got ${inspect(result.actual)}` : undefined;
    own.assertions.push({ outcome, label: unique(String(result.name).replace(/\s+/g, " ").trim()), message });
  });
}

/** At the very end, since an assertion may come after its test has ended. */
function finish(): void {
  const innermost = watched.findLast(({ state }) => state === "running");
  for (const { test, entry, assertions, state } of watched) {
    if (state !== "ended") continue;
    const isSkipped = test._skip || test._todo || !test._cb;
    write?.({ test: { ...entry, ...(isSkipped ? { outcome: "skipped" } : resultOf(assertions)) } });
  }
  if (innermost) write?.({ running: innermost.entry });
  // Tests that never start, while others do, were left out by `test.only`.
  const isWhole = !innermost && watched.some(({ state }) => state === "ended");
  write?.({ printedTap: true, ...((isWhole || watched.length === 0) && { end: true }) });
}
