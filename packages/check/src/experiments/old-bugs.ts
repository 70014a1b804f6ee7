// A test is often written together with a fix. That fix, undone, is the very bug that the test is there to catch.
import { decodeText } from "@counterfoil/core/internal";
import { isCaught, isMissed, type Texts } from "@counterfoil/experiment/internal";
import { type FilePatch, parsePatch, touchedPaths } from "@counterfoil/patch";
import { graftInlineTests, languageFor, languageOf } from "@counterfoil/syntax";
import type { Source, TestResult } from "@counterfoil/trial";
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

/**
 * Marks as weaker each of these tests whose old bug the new suite lets through. Returns the lines that those fixes
 * wrote, trimmed: where a fix can no longer be undone, a mutant on one of them is the next best thing.
 */
export async function restoreOldBugs(
  context: Context,
  edited: EditedTest[],
  oldOf: (test: EditedTest) => TestResult[],
  successors: TestResult[],
): Promise<Set<string>> {
  const { experiment, old, now, evidence } = context;
  const written = new Set<string>();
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
    const reversal = open.length > 0 ? await reversalOf(context, commit, parent) : undefined;
    for (const line of reversal?.written ?? []) written.add(line);
    const undone = reversal && (await undo(context, reversal.files));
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
  return written;
}

const textIn = async (source: Source, tree: string, path: string) => decodeText((await source.read(tree, path)) ?? "");

/** The patch that takes a commit's edits of the product back, and the lines that the commit wrote there. */
async function reversalOf({ evidence: { source, isTest } }: Context, commit: string, parent: string) {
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
  const mixed: Record<string, string> = {};
  const written: string[] = [];
  for (const { path } of edits) {
    const [old, after] = [await textIn(source, before, path), await textIn(source, fixed, path)];
    const lines = after.split("\n");
    for (const line of newLines({ path, isTest: false, before: old, after }))
      written.push(lines[line - 1]?.trim() ?? "");
    // Tests inside a source file came with the fix, and are not to be undone with it.
    if (languageFor(path)?.inlineTests) mixed[path] = await graftInlineTests(path, old, after);
  }
  const grafted = await source.graft(fixed, before, (path) => edits.some((edit) => edit.path === path));
  const { files } = parsePatch(await source.diff(fixed, await source.overlay(grafted, mixed)));
  const size = files.flatMap(({ hunks }) => hunks).reduce((sum, { oldLines }) => sum + oldLines, 0);
  return size > 0 && size <= MAX.changedLines ? { files, written } : undefined;
}

/** The changed code with that patch in it, if it still applies. */
async function undo({ evidence: { source, trees } }: Context, files: FilePatch[]) {
  const applied = await source.apply(trees.head, files);
  if (!applied.ok) return undefined;
  const texts: Record<string, string> = {};
  for (const path of touchedPaths(files)) texts[path] = await textIn(source, applied.tree, path);
  const [path = ""] = Object.keys(texts);
  const after = await textIn(source, trees.head, path);
  const [line = 1] = newLines({ path, isTest: false, before: texts[path], after });
  return { texts, path, line };
}
