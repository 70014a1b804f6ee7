// A test is often written together with a fix. That fix, undone, is the very bug that the test is there to catch.
import { decodeText } from "@counterfoil/core/internal";
import { isCaught, isMissed, type Texts } from "@counterfoil/experiment/internal";
import { parsePatch, touchedPaths } from "@counterfoil/patch";
import { graftInlineTests, languageFor, languageOf } from "@counterfoil/syntax";
import type { TestResult } from "@counterfoil/trial";
import { isProduct, newLines } from "../reading/change.js";
import type { EditedTest, LostBug } from "./edited-test.js";
import { lostLines } from "./edited-tests.js";
import type { Context } from "./experiment.js";

/** A larger commit brought a feature, without which the test would not even load. */
const MAX = { commits: 3, files: 8, blamedLines: 200, changedLines: 300 };

export async function patchOf({ experiment, evidence: { source, trees } }: Context, texts: Texts): Promise<string> {
  return String(await source.diff(trees.head, await experiment.treeWith(trees.head, texts)));
}

export async function lostBug(
  context: Context,
  { path, line, description }: Pick<LostBug, "path" | "line" | "description">,
  texts: Texts,
  catcher: TestResult,
): Promise<LostBug> {
  return { path, line, description, catcher, patch: await patchOf(context, texts) };
}

/** Marks as weaker each of these tests whose old bug the new suite lets through. */
export async function restoreOldBugs(
  context: Context,
  edited: EditedTest[],
  oldOf: (test: EditedTest) => TestResult[],
  successors: TestResult[],
): Promise<void> {
  const { experiment, old, now, evidence } = context;
  const fixes = new Map<string, { parent: string; subject: string; tests: EditedTest[] }>();
  const blamed = new Map<string, Awaited<ReturnType<typeof evidence.source.authorsOf>>>();
  for (const test of edited) {
    const [path, lines] = [test.cause.path, lostLines(test).slice(0, MAX.blamedLines)];
    const key = `${path} ${lines}`;
    if (!blamed.has(key) && lines.length > 0 && fixes.size < MAX.commits)
      blamed.set(key, await evidence.source.authorsOf(evidence.baseCommit ?? "HEAD", path, lines));
    for (const { commit, ...facts } of blamed.get(key) ?? [])
      fixes.set(commit, { ...facts, tests: [...(fixes.get(commit)?.tests ?? []), test] });
  }

  for (const [commit, { parent, subject, tests }] of [...fixes].slice(0, MAX.commits)) {
    const open = tests.filter(({ outcome }) => !outcome);
    const undone = open.length > 0 ? await undo(context, commit, parent) : undefined;
    if (!undone) continue;
    const { texts } = undone;
    if (successors.length > 0 && !isMissed(await experiment.confirm(now, { texts }, successors, "pass"))) continue;
    const [onOld, onAll] = await Promise.all([
      experiment.confirm(old, { texts }, open.flatMap(oldOf)),
      experiment.confirm(now, { texts }),
    ]);
    const description = `the one that commit ${commit.slice(0, 8)} ("${subject.slice(0, 72)}") fixed`;
    for (const test of isCaught(onOld) && isMissed(onAll) ? open : []) {
      const catcher = onOld.catchers.find(({ id }) => test.results.some((result) => result.id === id));
      if (catcher)
        Object.assign(test, {
          outcome: "weaker",
          bug: await lostBug(context, { ...undone, description }, texts, catcher),
        });
    }
  }
}

/** The changed code with a commit's edits of the product taken back, if they still can be. */
async function undo({ evidence: { source, trees, isTest } }: Context, commit: string, parent: string) {
  const [fixed, before] = await Promise.all(
    [commit, parent].map((each) =>
      source.commit(each).then(
        ({ tree }) => tree,
        () => "",
      ),
    ),
  );
  if (!fixed || !before) return undefined;
  const edits = (await source.changes(before, fixed)).filter(
    ({ path, kind }) => kind === "modified" && languageOf(path) && isProduct({ path, isTest: isTest(path) }),
  );
  if (edits.length === 0 || edits.length > MAX.files) return undefined;
  const textIn = async (tree: string, path: string) => decodeText((await source.read(tree, path)) ?? "");
  const paths = new Set(edits.map(({ path }) => path));
  let unfixed = await source.graft(fixed, before, (path) => paths.has(path));
  // Tests inside a source file came with the fix, and are not to be undone with it.
  for (const path of [...paths].filter((each) => languageFor(each)?.inlineTests)) {
    const text = await graftInlineTests(path, await textIn(before, path), await textIn(fixed, path));
    unfixed = await source.overlay(unfixed, { [path]: text });
  }
  const { files } = parsePatch(await source.diff(fixed, unfixed));
  const size = files.flatMap(({ hunks }) => hunks).reduce((sum, { oldLines }) => sum + oldLines, 0);
  const applied = size > 0 && size <= MAX.changedLines ? await source.apply(trees.head, files) : undefined;
  if (!applied?.ok) return undefined;
  const texts: Record<string, string> = {};
  for (const path of touchedPaths(files)) texts[path] = await textIn(applied.tree, path);
  const [path = ""] = Object.keys(texts);
  const [line = 1] = newLines({ path, isTest: false, before: texts[path], after: await textIn(trees.head, path) });
  return { texts, path, line };
}
