// A test whose id changed has not vanished if it is the same test.
import { groupBy } from "@counterfoil/core/internal";
import { ResultIndex, type TestResult, type TestRun } from "@counterfoil/trial";
import type { Rename, Tested } from "./evidence.js";

/** Moving a file to another folder changes these lines, and nothing that it tests. */
const IMPORT_LINE = /^\s*(import|from|use|package)\b.*|.*\brequire\(.*|\s/gm;

/** Pairs tests that are gone with tests that are new and have the same body. */
export async function findRenames(tested: Tested, gone: TestResult[], added: TestResult[]): Promise<Rename[]> {
  const { base, head, runs } = tested;
  const original = new ResultIndex(runs.head_with_original_tests.tests);
  const marked = await Promise.all(
    added.map(async (test) => (await marksOf(tested, head, test)).map((mark) => ({ mark, test }))),
  );
  const byMark = groupBy(marked.flat(), ({ mark }) => mark);
  const taken = new Set<TestResult>();
  const renames: Rename[] = [];
  const followedMarks = (test: TestResult) =>
    tested.followed.has(test.file ?? "") ? marksOf(tested, tested.trees.head_with_original_tests, test) : [];
  const candidatesFor = async (from: TestResult) =>
    [...(await marksOf(tested, base, from)), ...(await followedMarks(from))]
      .flatMap((mark) => byMark.get(mark) ?? [])
      .map(({ test }) => test)
      // The same body gives the same result on the same code. If the results differ, it now calls something else.
      .filter((to) => !taken.has(to) && !(original.get(from.id)?.outcome === "failed" && to.outcome === "passed"));

  // Several tests can have the same body, so those that kept their title are paired first.
  for (const keepsTitle of [true, false]) {
    const paired = new Set(renames.map(({ from }) => from));
    for (const from of gone.filter((test) => !paired.has(test))) {
      const candidates = (await candidatesFor(from)).filter(
        (to) => !keepsTitle || to.names?.at(-1) === from.names?.at(-1),
      );
      const to = candidates.find(({ outcome }) => outcome === from.outcome) ?? candidates[0];
      if (to) renames.push({ from, to });
      if (to) taken.add(to);
    }
  }
  const paired = new Set(renames.map(({ from }) => from));
  const [left, free] = [gone.filter((test) => !paired.has(test)), added.filter((test) => !taken.has(test))];
  return [
    ...renames,
    ...(await namedByTheCode(tested, left, free, original)),
    ...(await editedRows(tested, left, free, original)),
    ...(await unloadedFilesMoved(tested, left, free)),
  ];
}

/** Keys for pairing: two tests that share a key are the same test. */
async function marksOf({ definitions }: Tested, tree: string, test: TestResult): Promise<string[]> {
  if (test.fingerprint) return [test.fingerprint];
  const defined = await definitions.of(tree, test);
  const marks = defined.map(({ definition, variant }) => `${definition.fingerprint} ${variant}`);
  // A test that a macro or a base class makes has no body of its own, but its whole file may have moved.
  const text = defined.length > 0 || test.file === undefined ? undefined : await definitions.text(tree, test.file);
  return text === undefined ? marks : [JSON.stringify([test.names, text.replace(IMPORT_LINE, "")])];
}

/** A title or parameter that is taken from the code changes with it, though nobody touched the test. */
async function namedByTheCode(
  { base, head, definitions }: Tested,
  gone: TestResult[],
  added: TestResult[],
  original: ResultIndex,
) {
  const bodyOf = async (tree: string, test: TestResult) =>
    `${test.file} ${(await definitions.of(tree, test))[0]?.definition.fingerprint}`;
  const heirs = added.filter(({ id, file, group }) => file && !group && original.get(id));
  const bodies = await Promise.all(heirs.map(async (to) => ({ to, body: await bodyOf(head, to) })));
  const byBody = groupBy(
    bodies.filter(({ body }) => !body.endsWith(" undefined")),
    ({ body }) => body,
  );
  const renames: Rename[] = [];
  for (const from of heirs.length > 0 ? gone : []) {
    if (from.outcome !== "passed" || original.outcomeOf(from)) continue;
    const heir = byBody.get(await bodyOf(base, from))?.shift();
    if (heir) renames.push({ from, to: heir.to, computed: true });
  }
  return renames;
}

/**
 * A table's row may have its expected value in its name. One that fails on the new code, and has a new row in its very
 * place, is an edited test like any other.
 */
async function editedRows(
  { base, head, runs, definitions }: Tested,
  gone: TestResult[],
  added: TestResult[],
  original: ResultIndex,
): Promise<Rename[]> {
  const titleOf = async (tree: string, test: TestResult) => {
    const [own] = await definitions.of(tree, test);
    return own?.variant ? own.definition.names.join("\0") : undefined;
  };
  const rowsOf = async (tree: string, { tests }: TestRun, file: string | undefined, title: string) => {
    const near = tests?.filter((test) => test.file === file) ?? [];
    const titles = await Promise.all(near.map((test) => titleOf(tree, test)));
    return near.filter((_, at) => titles[at] === title);
  };
  const renames: Rename[] = [];
  for (const from of gone.filter(({ id, outcome }) => outcome === "passed" && original.get(id)?.outcome === "failed")) {
    const title = await titleOf(base, from);
    if (title === undefined) continue;
    const before = await rowsOf(base, runs.base, from.file, title);
    const after = await rowsOf(head, runs.head, from.file, title);
    const to = after.length < before.length ? undefined : after[before.findIndex(({ id }) => id === from.id)];
    if (to && added.includes(to)) renames.push({ from, to, computed: true });
  }
  return renames;
}

/** A file that could not load reported no tests, so look in its source for the tests that must still exist. */
async function unloadedFilesMoved({ base, head, definitions }: Tested, gone: TestResult[], added: TestResult[]) {
  const renames: Rename[] = [];
  for (const from of gone.filter(({ group, names }) => group === "unloadable" && !names?.length)) {
    const wanted = from.file === undefined ? [] : await definitions.inFile(base, from.file);
    for (const [file, tests] of wanted.length > 0 ? groupBy(added, ({ file }) => file) : []) {
      const ran = await Promise.all(
        tests.filter(({ outcome }) => outcome !== "skipped").map((test) => definitions.of(head, test)),
      );
      const bodies = new Set(ran.flat().map(({ definition }) => definition.fingerprint));
      if (!file || !wanted.every(({ fingerprint, skipped }) => skipped || bodies.has(fingerprint))) continue;
      renames.push({ from, to: { ...from, id: file, key: `${file}\0${file}`, file } });
      break;
    }
  }
  return renames;
}
