// A mixed tree differs from the base or the head in its tests alone, so often only the changed ones need to run.
import { isSelectable, isSharedEdit } from "@counterfoil/runners";
import { importName, importsFile, languageFor } from "@counterfoil/syntax/internal";
import { alignTests, ResultIndex, type TestRun } from "@counterfoil/trial";
import type { ChangeEvidence, Tested } from "./evidence.js";

/**
 * The test files to run on the mixed trees. Undefined if all must run: when a helper or fixture changed, or a changed
 * test file is imported by another.
 */
export async function changedTestFiles(
  change: ChangeEvidence,
  trees: Tested["trees"],
  runs: TestRun[],
): Promise<string[] | undefined> {
  const { source } = change;
  const known = runs.flatMap(({ tests }) => tests ?? []);
  const isWhole = runs.every(({ tests, problem, stoppedEarly }) => tests && !problem && !stoppedEarly);
  if (
    !isWhole ||
    !known.every((test) => isSelectable(test) || (test.group && test.folder === undefined && test.runner))
  )
    return undefined;

  const swapped = [
    ...(await source.changes(trees.base, trees.base_with_tests)),
    ...(await source.changes(trees.head, trees.head_with_original_tests)),
  ];
  const changed = [...new Set(swapped.map(({ path }) => path))];
  const holders = new Set(known.map(({ file }) => file));
  if (!changed.every((path) => holders.has(path)) || (await isImported(change, changed))) return undefined;

  const files = new Set(changed);
  for (const path of changed) {
    const edited = await editedOutsideTests(change, trees, path);
    for (const test of edited === "" ? [] : known)
      if (test.file && isSharedEdit(path, edited, test)) files.add(test.file);
  }
  return [...files].sort();
}

/** The lines of a test file that changed and belong to no test, less its imports. */
async function editedOutsideTests(
  { definitions }: ChangeEvidence,
  trees: Tested["trees"],
  path: string,
): Promise<string> {
  const isImport = (text: string) => text.trim() === "" || languageFor(path)?.imports.line.test(text);
  const [before = [], after = []] = await Promise.all(
    [trees.base, trees.base_with_tests].map(async (tree) => {
      const tests = await definitions.inFile(tree, path);
      const lines = ((await definitions.text(tree, path)) ?? "").split("\n");
      return lines.filter(
        (text, at) => !isImport(text) && !tests.some(({ line, endLine }) => at + 1 >= line && at < endLine),
      );
    }),
  );
  return before.join("\n") === after.join("\n") ? "" : [...before, ...after].join("\n");
}

async function isImported({ source, base, head, isTest }: ChangeEvidence, paths: string[]): Promise<boolean> {
  const named = paths.filter((path) => isTest(path) && !languageFor(path)?.imports.sharesFolder);
  const words = named.map(importName);
  for (const tree of words.length > 0 ? [base, head] : []) {
    for (const { path: importer, text } of await source.linesWith(tree, words)) {
      const imports = (path: string) =>
        path !== importer && isTest(importer) && languageFor(importer) && importsFile(importer, text, path);
      if (named.some(imports)) return true;
    }
  }
  return false;
}

/**
 * A partial run, with the other files' results copied from the run on the same code. Undefined if the selection missed
 * a test, and so cannot be trusted.
 */
export function fillIn(partial: TestRun, files: string[], sameCode: TestRun, sameTests: TestRun): TestRun | undefined {
  if (!partial.tests || partial.problem) return undefined;
  const chosen = new Set<string | undefined>(files);
  // An example in a doc comment goes with the code, and is not swapped.
  const isChosen = ({ file, fingerprint }: { file?: string; fingerprint?: string }) => chosen.has(file) && !fingerprint;
  const expected = sameTests.tests?.filter((test) => isChosen(test) && !test.group) ?? [];
  const own = new ResultIndex(alignTests(partial.tests, expected));
  const hasCrashed = own.tests.some(({ group, outcome }) => group === "ran" && outcome === "failed");
  if (hasCrashed || expected.some((test) => own.outcomeOf(test) === undefined)) return undefined;
  const others = sameCode.tests?.filter((test) => !isChosen(test)) ?? [];
  const aligned = alignTests(partial.tests, [...expected, ...others]);
  const reported = new Set(aligned.map(({ id }) => id));
  // A build failure here hides the other files' tests too.
  return { ...partial, tests: [...aligned, ...others.filter((test) => !reported.has(test.id) && !own.hiderOf(test))] };
}
