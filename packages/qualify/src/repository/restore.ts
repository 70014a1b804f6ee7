import { basename } from "node:path";
import { type FilePatch, touchedPaths } from "@counterfoil/patch";
import { type Harness, isRunnerConfig, isSharedConfig, parseManifest, STAND_INS } from "@counterfoil/runners";
import { createMatcher } from "@counterfoil/scope/internal";
import { altersHarness, DEFAULT_TEST_PATTERNS, type Source } from "@counterfoil/trial/internal";
import { jsonText } from "../corpus/files.js";
import type { CommitTask } from "../model.js";
import { canHoldTests, hidesItsTests, withTestsOf } from "./inline-tests.js";
import { fileOf } from "./judge.js";

/** Puts a task's tests and its runner's configuration back over whatever a solution did to them. */
export function createRestorer(source: Source, task: CommitTask, harness: Harness, baseline: string) {
  const { manifest } = task;
  const base = manifest.base.tree;
  const fixed = new Set(task.fixPaths);
  const inline = manifest.extensions?.inline_tests;
  const pinned = new Set([
    ...touchedPaths(task.hiddenTests).filter((path) => !isSharedConfig(path) && !inline?.includes(path)),
    ...manifest.runner_files,
  ]);
  // A source file's tests go back without its code. An example in a doc comment can go back only with the whole file.
  const isGrafted = (path: string) => inline !== undefined && canHoldTests(path);
  const listed = [...manifest.fail_to_pass, ...manifest.pass_to_pass];
  const holdsTests = new Set(listed.filter((id) => !isGrafted(fileOf(id)) || id.includes(" (doctest)")).map(fileOf));
  const [isTest, isUsualTest, isStandIn] = [
    createMatcher(manifest.tests),
    createMatcher(DEFAULT_TEST_PATTERNS),
    createMatcher(STAND_INS),
  ];
  const isGuarded = (path: string) => isTest(path) || pinned.has(path);
  // A solution may change any path that the real fix changes, even one that looks like a test.
  const isSuspect = (path: string, isNew: boolean) =>
    !fixed.has(path) && (isNew ? isStandIn(path) : holdsTests.has(path) || isUsualTest(path));

  return {
    /** A section that would be undone anyway need not apply. It is often a file that a test run left behind. */
    isMoot: ({ kind, path, from }: FilePatch) =>
      !from && (isGuarded(path) || (kind === "add" && isSuspect(path, true))),

    async restore(patched: string): Promise<{ tree: string; restored: string[] }> {
      const whole = new Set<string>();
      const merged: Record<string, string> = {};
      const regrafted: Record<string, string> = {};
      const undone = new Set<string>();
      for (const { path, kind } of await source.changes(baseline, patched)) {
        if (isGuarded(path) || (isSuspect(path, kind === "added") && !inline?.includes(path))) whole.add(path);
        else if (
          isGrafted(path) &&
          (await hidesItsTests(source, path, patched)) &&
          !(await hidesItsTests(source, path, baseline))
        )
          whole.add(path);
        else if (isGrafted(path)) {
          const text = await withTestsOf(source, path, patched, baseline);
          if (text !== undefined) regrafted[path] = text;
          if ((await withTestsOf(source, path, patched, base)) !== undefined) undone.add(path);
        } else if (isRunnerConfig(path) && (await altersTests(patched, path))) {
          const text = basename(path) === "package.json" ? await mergedManifest(patched, path) : undefined;
          if (text) merged[path] = text;
          else whole.add(path);
        }
      }
      if (whole.size + undone.size + Object.keys({ ...merged, ...regrafted }).length === 0)
        return { tree: patched, restored: [] };
      const grafted = await source.graft(patched, baseline, (path) => whole.has(path));
      const texts = { ...merged, ...regrafted };
      const tree = Object.keys(texts).length > 0 ? await source.overlay(grafted, texts) : grafted;
      const own = (await source.changes(base, patched)).map(({ path }) => path);
      return {
        tree,
        restored: own.filter((path) => whole.has(path) || undone.has(path) || Object.hasOwn(merged, path)),
      };
    },
  };

  /** Where the task's own fix changes a runner's settings, as one made by an earlier release may, a solution may too. */
  async function altersTests(patched: string, path: string): Promise<boolean> {
    if (!(await altersHarness(source, harness, [baseline, patched], path))) return false;
    if (fixed.has(path) && task.fix.length === 0) return false;
    const reference = fixed.has(path) ? await source.apply(baseline, task.fix) : undefined;
    return !reference?.ok || !(await altersHarness(source, harness, [baseline, reference.tree], path));
  }

  /** Undefined if the original file can be put back as it is. */
  async function mergedManifest(patched: string, path: string): Promise<string | undefined> {
    const read = async (tree: string) => source.read(tree, path).then((bytes) => bytes && parseManifest(bytes));
    const [changed, original = {}, start = {}] = await Promise.all([patched, baseline, base].map(read));
    if (!changed) return undefined;
    const mergedFrom = (each: Record<string, unknown>) => jsonText(harness.restoreManifest(each, original));
    return mergedFrom(changed) === mergedFrom(start) ? undefined : mergedFrom(changed);
  }
}
