import { stripVTControlCharacters } from "node:util";
import { parseXml, XmlElement } from "@rgrove/parse-xml";
import type { Outcome, ReportedTest } from "./model.js";

/** Runners copy a test's output into the report, control characters and all, which XML forbids. */
const FORBIDDEN = /[^\P{Cc}\t\n\r]|&#(x0*1?[0-9a-f]|0*[12]?\d|0*3[01]);/giu;

/** Counts cases, never the totals in attributes. Throws on XML that is cut short, or is no JUnit report. */
export function parseJunit(xml: string): ReportedTest[] {
  const { root } = parseXml(stripVTControlCharacters(xml).replace(FORBIDDEN, " ").trimStart());
  if (!root || !/^testsuites?$/.test(root.name)) throw new Error("its root is neither testsuites nor testsuite");
  const tests: ReportedTest[] = [];
  const visit = (element: XmlElement, suites: string[]): void => {
    const { name = "" } = element.attributes;
    if (element.name !== "testcase") {
      const inner = element.name === "testsuite" ? [...suites, name] : suites;
      for (const child of childrenOf(element)) visit(child, inner);
      return;
    }
    const test = suites.at(-1) === "pytest" ? pytestCase(element) : genericCase(element, suites);
    // pytest lists a failed test a second time if its teardown fails too.
    const previous = tests.at(-1);
    const isRepeat = previous?.outcome === "failed" && previous.names.join() === test.names.join();
    if (!isRepeat || !errorOf(element)?.startsWith("failed on teardown")) tests.push(test);
  };
  visit(root, []);
  return tests;
}

const childrenOf = ({ children }: XmlElement) => children.filter((child) => child instanceof XmlElement);
const errorOf = (testcase: XmlElement) => childrenOf(testcase).find(({ name }) => name === "error")?.attributes.message;

function outcomeOf(testcase: XmlElement): Outcome {
  const marks = childrenOf(testcase).map(({ name }) => name);
  const { status = "" } = testcase.attributes;
  // Node gives a failing todo both marks.
  if (marks.includes("skipped") && !marks.includes("error")) return "skipped";
  if (marks.includes("failure") || marks.includes("error") || /^(fail|error)/.test(status)) return "failed";
  return /^(notrun|skip|disabled|pending)/.test(status) ? "skipped" : "passed";
}

function genericCase(testcase: XmlElement, suites: string[]): ReportedTest {
  const [classname, name] = [testcase.attributes.classname?.trim() ?? "", testcase.attributes.name?.trim() ?? ""];
  const outcome = outcomeOf(testcase);
  // Node calls every class "test", and nests a suite for each group. Other writers' suite names may hold a date.
  if (classname === "test" || classname === "") return { names: [...suites.filter(Boolean), name], outcome };
  if (classname !== name) return { file: classname, names: [name], outcome, ...unbuilt(name) };
  // Vitest names a file that failed to load after itself; jest repeats every title.
  const isFile = outcome === "failed" && /^\S+\.[cm]?[jt]sx?$/.test(name);
  return isFile ? { file: name, names: [], outcome, group: "unloadable" } : { names: [name], outcome };
}

const unbuilt = (name: string) => (name === "[build failed]" ? { names: [], group: "unloadable" as const } : {});

/** Rebuilds pytest's node id, so that it can be pasted into a command. */
function pytestCase(testcase: XmlElement): ReportedTest {
  const { classname = "", name = "", file } = testcase.attributes;
  const outcome = outcomeOf(testcase);
  if (classname === "") {
    // A crash of pytest itself is listed in the same way, under no file.
    const group = errorOf(testcase) === "collection failure" ? "unloadable" : "ran";
    return { file: file ?? name, names: [], outcome, group };
  }
  if (classname === "pytest" && name === "internal") return { names: ["pytest internal error"], outcome, group: "ran" };
  const stated = file?.replace(/\.py$/, "").replaceAll("/", ".");
  // `file` is where the function is written, which for an inherited or wrapped test is not where it was collected.
  const isOwnFile = stated !== undefined && `${classname}.`.startsWith(`${stated}.`);
  const module = isOwnFile ? stated : classname.replace(/(\.[A-Z]\w*)+$/, "");
  const classes = classname.slice(module.length).split(".").filter(Boolean);
  return {
    file: isOwnFile ? file : `${module.replaceAll(".", "/")}.py`,
    names: [[...classes, name].join("::")],
    outcome,
  };
}
