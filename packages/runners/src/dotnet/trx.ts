// The report that `dotnet test` writes for each test project.
import { decodeText } from "@counterfoil/core/internal";
import { parseXml, XmlElement } from "@rgrove/parse-xml";
import type { Outcome, ReportedTest, RunnerReport } from "../results.js";

const OUTCOMES: Record<string, Outcome> = {
  Passed: "passed",
  NotExecuted: "skipped",
  Inconclusive: "skipped",
  NotRunnable: "skipped",
  Pending: "skipped",
};

/** The elements at the end of a path of names. */
function at(element: XmlElement, [name, ...rest]: string[]): XmlElement[] {
  if (name === undefined) return [element];
  return element.children.flatMap((child) =>
    child instanceof XmlElement && child.name === name ? at(child, rest) : [],
  );
}

/** Throws on XML that is cut short, or is no such report. */
export function parseTrx(bytes: Buffer): RunnerReport {
  const { root } = parseXml(decodeText(bytes));
  if (root?.name !== "TestRun") throw new Error("its root is not TestRun");
  const classes = new Map(
    at(root, ["TestDefinitions", "UnitTest"]).map((test) => [
      test.attributes.id,
      at(test, ["TestMethod"])[0]?.attributes.className,
    ]),
  );
  const tests = at(root, ["Results", "UnitTestResult"]).map((result): ReportedTest => {
    const { testId, testName = "", outcome = "" } = result.attributes;
    const file = classes.get(testId)?.split(",")[0];
    // xUnit puts the class before each name, and the others do not.
    const name = testName.startsWith(`${file}.`) ? testName.slice(`${file}.`.length) : testName;
    const message = at(result, ["Output", "ErrorInfo", "Message"])[0]?.text;
    return { file, names: [name], outcome: OUTCOMES[outcome] ?? "failed", ...(message && { message }) };
  });
  const crash = at(root, ["ResultSummary", "RunInfos", "RunInfo"]).find(({ text }) =>
    /test run was aborted/i.test(text),
  );
  return { tests, ...(crash && { fault: "dotnet test stopped before it had run every test" }) };
}
