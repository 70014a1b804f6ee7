// A test is often written together with a fix. That fix, undone, is the very bug that the test is there to catch.
import { decodeText, groupBy } from "@counterfoil/core/internal";
import { isCaught, isMissed, type Texts } from "@counterfoil/experiment/internal";
import { graftInlineTests, languageFor, languageOf } from "@counterfoil/syntax";
import type { Ancestor, Source, TestResult } from "@counterfoil/trial/internal";
import { isProduct, newLines } from "../reading/change.js";
import type { EditedTest, LostBug } from "./edited-test.js";
import { lostLines } from "./edited-tests.js";
import type { Context } from "./experiment.js";

/** A larger commit brought a feature, without which the test would not even load. */
const MAX = { commits: 8, tries: 3, files: 8, blamedLines: 200, changedLines: 200 };
/** A shorter line may stand in any file. */
const TELLING_LENGTH = 16;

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
  const blamed = new Map<string, Ancestor[]>();
  for (const test of evidence.source.isRepository ? edited : []) {
    // A formatter may have rewritten the assertions since, and left the test's first line alone.
    const first = test.direct ? [test.definition.line] : [];
    const [path, lines] = [test.cause.path, [...lostLines(test).slice(0, MAX.blamedLines), ...first]];
    const key = `${path} ${lines}`;
    if (!blamed.has(key) && lines.length > 0 && fixes.size < MAX.commits)
      blamed.set(key, await evidence.source.history().authorsOf(evidence.baseCommit ?? "HEAD", path, lines));
    for (const { commit, ...facts } of blamed.get(key) ?? [])
      fixes.set(commit, { ...facts, tests: [...(fixes.get(commit)?.tests ?? []), test] });
  }

  let tries = 0;
  for (const [commit, { parent, subject, tests }] of [...fixes].slice(0, MAX.commits)) {
    const open = tests.filter(({ outcome }) => !outcome);
    const files = open.length > 0 ? await filesOfFix(context, commit, parent) : [];
    for (const line of files.flatMap(({ lines }) => lines)) written.add(line);
    const undone = tries < MAX.tries ? await undoFix(context, files) : [];
    const [place] = undone;
    if (!place) continue;
    tries++;
    const texts = Object.fromEntries(undone.map(({ path, text }) => [path, text]));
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
          bug: await lostBug(context, { ...place, description }, texts, catcher),
        });
    }
  }
  return written;
}

const textIn = async (source: Source, tree: string, path: string) => decodeText((await source.read(tree, path)) ?? "");

const linesApart = (before: string, after: string) =>
  newLines({ before, after }).size + newLines({ before: after, after: before }).size;

interface FixedFile {
  path: string;
  before: string;
  after: string;
  /** How many lines the fix took away or wrote. */
  size: number;
  /** Those that it wrote, trimmed. */
  lines: string[];
}

/** What a commit did to the product's files. Empty if it is too large to be a fix. */
async function filesOfFix({ evidence }: Context, commit: string, parent: string): Promise<FixedFile[]> {
  const { source, isTest } = evidence;
  const [fixed, unfixed] = await Promise.all([commit, parent].map((each) => source.commit(each).catch(() => {})));
  const edits = (fixed && unfixed ? await source.changes(unfixed.tree, fixed.tree) : []).filter(
    ({ path, kind }) => kind === "modified" && languageOf(path) && isProduct({ path, isTest: isTest(path) }),
  );
  if (!fixed || !unfixed || edits.length > MAX.files) return [];
  const files: FixedFile[] = [];
  for (const { path } of edits) {
    const [old, after] = [await textIn(source, unfixed.tree, path), await textIn(source, fixed.tree, path)];
    // Tests inside a source file came with the fix, and are not to be undone with it.
    const before = languageFor(path)?.inlineTests ? await graftInlineTests(path, old, after) : old;
    const all = after.split("\n");
    const lines = Array.from(newLines({ before, after }), (line) => all[line - 1]?.trim() ?? "");
    files.push({ path, before, after, size: linesApart(before, after), lines });
  }
  return files.reduce((sum, { size }) => sum + size, 0) > MAX.changedLines ? [] : files;
}

/** Today's files with a fix's edits taken back. */
async function undoFix({ evidence }: Context, files: FixedFile[]) {
  const { source, trees } = evidence;
  const undone: { path: string; line: number; text: string }[] = [];
  for (const { before, after, size, lines, ...file } of files) {
    const path = await homeOf(evidence, lines, file.path);
    const now = undone.find((each) => each.path === path)?.text ?? (await textIn(source, trees.head, path));
    const text = now && (await source.merge(now, after, before));
    const [line = 1] = newLines({ before: text, after: now });
    // A far larger edit means that the code has since been rewritten or moved.
    if (text !== now && linesApart(text, now) <= 2 * size + 4) undone.push({ path, line, text });
  }
  return undone;
}

/** The file that now holds the most of these lines, which were written in `path`. */
async function homeOf({ source, trees, isTest }: Context["evidence"], lines: string[], path: string): Promise<string> {
  const telling = lines.filter((line) => line.length >= TELLING_LENGTH);
  const found = telling.length > 0 ? await source.linesWith(trees.head, telling) : [];
  const homes = groupBy(
    found.filter((each) => languageOf(each.path) && !isTest(each.path) && telling.includes(each.text.trim())),
    (each) => each.path,
  );
  const held = (home: string) => new Set(homes.get(home)?.map(({ text }) => text.trim())).size;
  return [path, ...homes.keys()].reduce((best, home) => (held(home) > held(best) ? home : best));
}
