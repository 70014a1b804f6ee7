import { decodeText } from "@counterfoil/core/internal";
import { parseXml, XmlElement } from "@rgrove/parse-xml";
import { pytestCase } from "../pytest/ids.js";
import type { Outcome, ReportedTest, RunnerReport } from "../results.js";
import { joinRepeats } from "./repeats.js";

/** Runners copy a test's output into the report, control characters and all, which XML forbids. */
const FORBIDDEN = /[^\P{Cc}\t\n\r]|&#(x0*1?[0-9a-f]|0*[12]?\d|0*3[01]);/giu;
// biome-ignore lint/suspicious/noControlCharactersInRegex: colour codes begin with ESC
const COLOURS = /\x1b\[[\d;]*[A-Za-z]/g;
const SCRIPT_FILE = /^\S+\.[cm]?[jt]sx?$/;

/** Throws on XML that is cut short, or is no JUnit report. */
export function parseJunit(bytes: Buffer): RunnerReport {
  const declared = /^<\?xml[^>]*encoding=["'](?!utf)([\w-]+)/i.exec(bytes.toString("latin1", 0, 200))?.[1];
  const xml = declared ? new TextDecoder(declared).decode(bytes) : decodeText(bytes);
  const { root } = parseXml(xml.replace(COLOURS, "").replace(FORBIDDEN, " ").trimStart());
  if (!root || !/^testsuites?$/.test(root.name)) throw new Error("its root is neither testsuites nor testsuite");
  const tests = suiteTests(root, []);
  // pytest lists a test that stopped the whole run under no name.
  const isStopped = ({ names, group }: ReportedTest) => !group && names.join("") === "";
  if (!tests.some(isStopped)) return { tests };
  return { tests: tests.filter((test) => !isStopped(test)), fault: "a test stopped the runner before the others ran" };
}

const childrenOf = ({ children }: XmlElement) => children.filter((child) => child instanceof XmlElement);
const failureOf = (element: XmlElement) => childrenOf(element).find(({ name }) => /^(error|failure)$/.test(name));
const holdsFailure = (element: XmlElement): boolean =>
  failureOf(element) !== undefined || childrenOf(element).some(holdsFailure);
const messageOf = (failure: XmlElement | undefined) => failure && (failure.attributes.message || failure.text);

function suiteTests(suite: XmlElement, outer: string[]): ReportedTest[] {
  const names = suite.name === "testsuite" ? [...outer, suite.attributes.name ?? ""] : outer;
  const children = childrenOf(suite).filter((child, at, all) => !isEarlierTry(child, all[at + 1], names));
  const cases = children.filter(({ name }) => name === "testcase");
  const todos = todosAmong(cases, suite);
  const tests = joinRepeats(
    children.flatMap((child) => {
      if (child.name !== "testcase") return /^testsuites?$/.test(child.name) ? suiteTests(child, names) : [];
      return { ...caseOf(child, names, suite), ...todos.get(child) };
    }),
    hasUniqueName,
  );
  const failure = failureOf(suite);
  const counted = Number(suite.attributes.errors ?? 0) + Number(suite.attributes.failures ?? 0);
  const isExplained = tests.some(({ outcome, retried }) => outcome === "failed" || retried) || holdsFailure(suite);
  if (!failure && (isExplained || !(counted > 0))) return tests;
  const title = names.filter(Boolean);
  const group = tests.some(({ outcome }) => outcome !== "skipped") ? "ran" : "unloadable";
  const message = messageOf(failure) || "the report counts an error in this suite, and names no test for it";
  return [...tests, { names: title.length > 0 ? title : ["the suite"], outcome: "failed", group, message }];
}

/** pytest-rerunfailures leaves an empty record of each try but the last. */
function isEarlierTry(testcase: XmlElement, next: XmlElement | undefined, suites: string[]): boolean {
  const isSame = ["classname", "name"].every((key) => testcase.attributes[key] === next?.attributes[key]);
  const hasOutcome = childrenOf(testcase).some(({ name }) => /^(error|failure|skipped)$/.test(name));
  return suites.at(-1) === "pytest" && testcase.name === "testcase" && isSame && !hasOutcome;
}

function caseOf(testcase: XmlElement, suites: string[], suite: XmlElement): ReportedTest {
  const failure = failureOf(testcase);
  const result = {
    outcome: outcomeOf(testcase, suites.at(-1) === "pytest"),
    message: messageOf(failure),
    ...(childrenOf(testcase).some(({ name }) => /^flaky(Failure|Error)$/.test(name)) && { retried: true }),
  };
  if (suites.at(-1) === "pytest") return { ...pytestCase(testcase.attributes, result.message), ...result };
  const place = testcase.attributes.file ?? suite.attributes.file;
  return { ...genericCase(testcase, suites, result.outcome), ...result, ...(place && { place }) };
}

function outcomeOf(testcase: XmlElement, holdsSubtests: boolean): Outcome {
  const marks = childrenOf(testcase).map(({ name }) => name);
  const { status = "" } = testcase.attributes;
  const isSkipped = marks.includes("skipped");
  // Node gives a failing todo both marks.
  const isTodo = !holdsSubtests && childrenOf(testcase).some(({ attributes }) => attributes.type === "todo");
  if (marks.includes("error") || (marks.includes("failure") && !(isSkipped && isTodo))) return "failed";
  if (/^(fail|error)/.test(status)) return "failed";
  return isSkipped || /^(notrun|skip|disabled|pending)/.test(status) ? "skipped" : "passed";
}

function genericCase(testcase: XmlElement, suites: string[], outcome: Outcome): Omit<ReportedTest, "outcome"> {
  const [classname, name] = [testcase.attributes.classname?.trim() ?? "", testcase.attributes.name?.trim() ?? ""];
  // gotestsum lists a package that died before its tests in this way.
  if (outcome === "failed" && classname === "" && name === "TestMain")
    return { file: suites.at(-1), names: [], group: "unloadable" };
  // Node calls every class "test", and nests a suite for each group. Other writers' suite names may hold a date.
  if (classname === "test" || classname === "") return { names: [...suites.filter(Boolean), name] };
  const isFailed = outcome === "failed";
  // Vitest and jest-junit name a file that failed to load in place of a title.
  if (isFailed && (classname === "Test suite failed to run" || (classname === name && SCRIPT_FILE.test(name)))) {
    return { file: name, names: [], group: "unloadable" };
  }
  // Go's and Java's writers do so for a package or class that was not built or set up.
  if (isFailed && /^(|\[(build|setup) failed\]|(initialization|execution)Error|classMethod)$/.test(name)) {
    return { file: classname, names: [], group: "unloadable" };
  }
  if (isFailed && classname === name && /^[\w$]+(\.[\w$]+)+$/.test(name)) {
    return { file: classname, names: [], group: "unloadable" };
  }
  return classname === name ? { names: [name] } : { file: classname, names: [name] };
}

/** jest-junit writes a todo as a test that passed in no time, and leaves it out of the suite's count. */
function todosAmong(cases: XmlElement[], suite: XmlElement): Map<XmlElement, Partial<ReportedTest>> {
  const uncounted = cases.length - Number(suite.attributes.tests ?? cases.length);
  if (!(uncounted > 0)) return new Map();
  const suspects = cases.filter((each) => each.attributes.time === "0" && childrenOf(each).length === 0);
  const mark = suspects.length <= uncounted ? { outcome: "skipped" as const } : { doubtful: true };
  return new Map(suspects.map((each) => [each, mark]));
}

/** Only JavaScript's titles are free text; a function's name is unique in its class. */
function hasUniqueName({ group, file, names }: ReportedTest): boolean {
  return group !== undefined || (file !== undefined && !SCRIPT_FILE.test(file) && !/^[^[(]*\s/.test(names.join("")));
}
