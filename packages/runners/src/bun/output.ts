// Bun's XML says neither why a test failed nor that a file did not load. What it prints says both.
import { resolve } from "node:path";
import { parseXml, XmlElement } from "@rgrove/parse-xml";
import { traceOf } from "../reporting/writer.js";
import type { ReportedTest } from "../results.js";

const FILE_HEADING = /^(?:::group::)?(\S.*\.[cm]?[jt]sx?):$/;
const RESULT = /^(?:\((pass|fail|skip|todo)\)|[✓✗»✎]) (.*?)(?: \[[\d.]+m?s\])?$/;
const QUOTED_CODE = /^\s*(\d+ \|.*|\^|-{9,})$/;

interface Printed {
  /** What was printed before each result, by its file and title. */
  before: Map<string, string>;
  /** The first error of each file that belongs to no test. */
  unhandled: Map<string, string>;
}

function readPrinted(lines: string[]): Printed {
  const printed: Printed = { before: new Map(), unhandled: new Map() };
  let [file, since] = ["", 0];
  for (const [at, line] of lines.entries()) {
    const [heading, title] = [FILE_HEADING.exec(line)?.[1], RESULT.exec(line)?.[2]];
    if (heading && !lines[at - 1]?.trim()) [file, since] = [resolve(heading), at + 1];
    else if (line === "# Unhandled error between tests") {
      since = lines.findIndex((each, later) => later > at + 1 && /^-{9,}$/.test(each)) + 1;
      if (!printed.unhandled.has(file)) printed.unhandled.set(file, lines.slice(at + 1, since).join("\n"));
    } else if (title !== undefined) {
      const key = `${file}\0${title}`;
      if (!printed.before.has(key)) printed.before.set(key, lines.slice(since, at).join("\n"));
      since = at + 1;
    }
  }
  return printed;
}

function failure(text: string) {
  const lines = text.split("\n");
  // A test's own output comes before the code that Bun quotes.
  const cause = lines.slice(lines.findIndex((line) => /^\s*\^$/.test(line)) + 1);
  const message = cause.filter((line) => !QUOTED_CODE.test(line) && !/^\s+at /.test(line)).join("\n");
  return { outcome: "failed", message, trace: traceOf(text) } as const;
}

function* casesIn(element: XmlElement, path: string[], { before, unhandled }: Printed): Generator<ReportedTest> {
  const children = element.children.filter((child) => child instanceof XmlElement);
  const { name = "", file: stated = path[0] ?? "" } = element.attributes;
  if (element.name !== "testcase") {
    for (const child of children)
      yield* casesIn(child, element.name === "testsuite" ? [...path, name] : path, { before, unhandled });
    return;
  }
  const [file, names] = [resolve(stated), [...path.slice(1), name]];
  const failed = children.find((child) => child.name === "failure");
  const isSkipped = children.some((child) => child.name === "skipped");
  const text = failed?.attributes.type === "TimeoutError" ? "timed out" : before.get(`${file}\0${names.join(" > ")}`);
  if (!failed) yield { file, names, outcome: isSkipped ? "skipped" : "passed" };
  else if (name !== "(unnamed)") yield { file, names, ...failure(text ?? "") };
  // That is how it names a hook that failed.
  else yield { file, names: names.slice(0, -1), group: "unloadable", ...failure(text ?? "") };
}

export function resultsOf(xml: string | undefined, stderr: string[]): ReportedTest[] {
  const printed = readPrinted(stderr);
  const root = xml && parseXml(xml).root;
  const tests = root ? [...casesIn(root, [], printed)] : [];
  const errors = Array.from(printed.unhandled, ([file, text]): ReportedTest => {
    const group = tests.some((test) => test.file === file) ? "ran" : "unloadable";
    return { file, names: [], group, ...failure(text) };
  });
  return [...tests, ...errors];
}
