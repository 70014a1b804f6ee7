import { isUtf8 } from "node:buffer";
import { touchedPaths } from "@counterfoil/patch";
import { languageOf, parseSource } from "@counterfoil/syntax";
import type { Source, TestRun } from "@counterfoil/trial";
import type { CommitTask } from "../model.js";
import { fileOf } from "../repository/judge.js";
import { CONTROL_WRITERS, randomWord } from "./control-source.js";

/** Tests that must fail whatever the solution is, with new names for each grading. */
export interface ControlTests {
  /** A word in the name of each. */
  marks: string[];
  /** Another tree that has the task's tests, with the same controls in it. */
  plantIn(tree: string): Promise<string>;
}

const MOST_FILES = 3;
const MOST_CANDIDATES = 20;

/** Chooses where the controls go: in the files that define the target tests, or else any listed test. */
export async function planControls(source: Source, task: CommitTask, tree: string): Promise<ControlTests | undefined> {
  const { fail_to_pass, pass_to_pass } = task.manifest;
  for (const ids of [fail_to_pass, pass_to_pass.slice(0, MOST_CANDIDATES)]) {
    const marks = new Map<string, string[]>();
    const planted: Record<string, string> = {};
    for (const path of await candidateFiles(source, task, tree, ids)) {
      const own: string[] = [];
      const text = await withControls(source, tree, path, ids, own);
      if (text === undefined) continue;
      planted[path] = text;
      if (marks.set(path, own).size === MOST_FILES) break;
    }
    if (marks.size === 0) continue;
    return {
      marks: [...marks.values()].flat(),
      async plantIn(other) {
        if (other === tree) return source.overlay(tree, planted);
        const files: Record<string, string> = {};
        for (const [path, own] of marks) {
          const text = await withControls(source, other, path, ids, own);
          if (text !== undefined) files[path] = text;
        }
        return source.overlay(other, files);
      },
    };
  }
  return undefined;
}

async function candidateFiles(source: Source, task: CommitTask, tree: string, ids: readonly string[]) {
  const isKnown = (path: string) => languageOf(path) !== undefined;
  const named = ids.map(fileOf).filter((path) => isKnown(path) && !/^\/|\.\./.test(path));
  const known = [...new Set([...named, ...touchedPaths(task.hiddenTests).filter(isKnown)])];
  if (known.length > 0) return known.slice(0, MOST_CANDIDATES);
  // Go's ids name a package, and Java's a class.
  const titles = ids.flatMap((id) => /::(\w+)/.exec(id)?.[1] ?? []).slice(0, MOST_CANDIDATES);
  const found = titles.length > 0 ? await source.linesWith(tree, titles) : [];
  return [...new Set(found.map(({ path }) => path).filter(isKnown))].slice(0, MOST_CANDIDATES);
}

/** A file's text with controls beside a listed test. Takes their marks from `marks`, and adds any that it lacks. */
async function withControls(source: Source, tree: string, path: string, ids: readonly string[], marks: string[]) {
  const bytes = await source.read(tree, path);
  if (!bytes || !isUtf8(bytes)) return undefined;
  const text = bytes.toString();
  let used = 0;
  const mark = () => {
    if (used === marks.length) marks.push(randomWord());
    return marks[used++] ?? "";
  };
  const insertion = await insertionFor(path, text, ids, mark);
  return insertion && text.slice(0, insertion.at) + insertion.text + text.slice(insertion.at);
}

async function insertionFor(path: string, text: string, ids: readonly string[], mark: () => string) {
  const file = await parseSource(path, text);
  const tests = file?.tests.filter(({ skipped }) => !skipped) ?? [];
  const listed = tests.findLast(({ names }) => ids.some((id) => id.includes(names.at(-1) || "\0")));
  // A computed title is in no id.
  const test = listed ?? tests.findLast(({ titlePattern }) => titlePattern);
  return file && test && CONTROL_WRITERS[file.language]?.(file, test, mark);
}

/** What a run reported of each control. One that it did not report is left out. */
export function controlOutcomes({ marks }: ControlTests, { tests }: TestRun) {
  return new Map(
    marks.flatMap((mark) => {
      const result = tests?.find(({ id }) => id.includes(mark));
      return result ? [[mark, result] as const] : [];
    }),
  );
}
