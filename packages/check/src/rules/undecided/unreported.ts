// Changed tests for which the run gave no results, so that only an exit code, or nothing at all, speaks for them.
import { basename, dirname } from "node:path/posix";
import { definitionsOf, languageAt, type SourceFile, type TestDefinition } from "@counterfoil/syntax/internal";
import type { TestResult } from "@counterfoil/trial";
import { ecosystemOfManifest } from "../../dependencies/declared.js";
import type { Evidence } from "../../evidence/evidence.js";
import { type ChangedFile, surplus } from "../../reading/change.js";
import { isSourceCode } from "../../reading/unread.js";
import type { Found } from "../rule.js";
import { isEdited, isNamedAsTest, isTestData, testsIn } from "./test-files.js";

const ADVICE = "Have the command run it and print TAP, or write JUnit XML and name that with --junit";

export async function unreportedTests(evidence: Evidence): Promise<Found[]> {
  const { runs, text, changes, isTest } = evidence;
  const { base, head } = runs;
  // A run that failed in one of these ways has its own finding, which explains the missing results.
  if (head.problem || head.stoppedEarly || (!head.tests && (base.tests || !head.passed))) return [];
  const files = new Map(text.files.map((file) => [file.path, file]));
  const found: Found[] = [];
  for (const { path, kind } of changes) {
    const file = files.get(path);
    const isChanged = file ? changesTests(file) : kind !== "mode_changed" && isTest(path) && !path.startsWith("../");
    if (!isChanged || /^readme\b/i.test(basename(path))) continue;
    if (head.tests && !(file && (await escapesReport(file, evidence)))) continue;
    const reason = head.tests ? "the run reported none of its tests" : "the test command gives only an exit code";
    const message = `${path} was ${kind}, and ${reason}, so a test that was lost or never ran would not show. ${ADVICE}`;
    found.push({ code: "test_undecided", severity: "warning", path, message });
  }
  return found;
}

function changesTests(file: ChangedFile): boolean {
  if (file.isTest) return isEdited(file);
  const [before, after] = [testsIn(file.old, false), testsIn(file.now, false)];
  return before.length !== after.length || surplus(before, after, ({ fingerprint }) => fingerprint).length > 0;
}

/** Whether a file holds tests, and is neither a helper nor data, and no result comes from it. */
async function escapesReport(file: ChangedFile, evidence: Evidence): Promise<boolean> {
  const { path, old, now, isTest } = file;
  if (isTestData(path) || !isSourceCode(path)) return false;
  const results = [evidence.runs.base, evidence.runs.head].flatMap(({ tests }) => tests ?? []);
  if (results.some((result) => result.file === path)) return false;
  const definitions = [...testsIn(old, isTest), ...testsIn(now, isTest)];
  if (definitions.length > 0) return !(await isReportedElsewhere(definitions, results, evidence));

  // With no title to look for, any result that names no file of the project may be this file's.
  const paths = new Set([...(await evidence.text.head.paths()), ...evidence.changes.map((each) => each.path)]);
  if (results.some((result) => !paths.has(result.file ?? "") && !result.group && !result.runner)) return false;
  // Where we know the runner and the language, a file with no test in it is a helper, unless it is a script.
  if (old || now) return [old, now].some(assertsAsItLoads) || isInSilentPackage(path, paths, results);
  return isNamedAsTest(path) || isInSilentPackage(path, paths, results);
}

/** A shared suite, a base class or a compiled test is reported under another file's name, or under none. */
async function isReportedElsewhere(own: TestDefinition[], results: TestResult[], { definitions, head }: Evidence) {
  const titles = own.map(({ names }) => names.at(-1) ?? "");
  for (const result of results) {
    const isNamed = result.runner
      ? definitionsOf(own, result.names ?? []).length > 0
      : titles.some((title) => result.id.includes(title)) || own.some(({ titlePattern }) => titlePattern);
    if (isNamed && (await definitions.of(head, result)).length === 0) return true;
  }
  return false;
}

const assertsAsItLoads = (source: SourceFile | undefined) =>
  source?.root
    .walk(({ kind }) => kind !== "function" && kind !== "class")
    .filter(({ parent }) => parent === source.root || parent?.kind === "block")
    .some(({ text }) => languageAt(source.root).scriptAssertion?.test(text)) === true;

/** Whether the file is in one package of several, and no result at all comes from that package. */
function isInSilentPackage(path: string, paths: ReadonlySet<string>, results: TestResult[]): boolean {
  const packages = [...paths].filter((each) => ecosystemOfManifest(each) && !isTestData(each)).map(dirname);
  const own = packages.filter((folder) => path.startsWith(`${folder}/`)).sort((a, b) => b.length - a.length)[0];
  return own !== undefined && !results.some(({ file }) => file?.startsWith(`${own}/`));
}
