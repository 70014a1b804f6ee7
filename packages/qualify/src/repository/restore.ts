import { basename } from "node:path";
import { decodeText } from "@counterfoil/core";
import { type FilePatch, touchedPaths } from "@counterfoil/patch";
import { createMatcher } from "@counterfoil/scope";
import { DEFAULT_TEST_PATTERNS, isRunnerConfig, runnerSettings, type Source } from "@counterfoil/trial";
import { jsonText } from "../corpus/files.js";
import type { CommitTask } from "../model.js";
import { fileOf } from "./judge.js";
import { parseManifest, type Runner, runnerPart, withRunnerPart } from "./runner.js";

/** Files that serve other ends too, so that only a part of each is the runner's. */
const SHARED = /(^|\/)(package\.json|pyproject\.toml|setup\.cfg)$/;

/** New files that would stand in for the runner, plug into it, or alter how the tests are written out. */
const STAND_INS = [
  "**/{node_modules,.venv,venv,__pycache__,*.dist-info,*.egg-info,sitecustomize,usercustomize,conftest}/**/*",
  "**/{*.pyc,*.pth,.gitattributes,.yarnrc,.yarnrc.yml,.pnpmfile.cjs,.babelrc*,babel.config.*}",
  "{,src/}{pytest,_pytest,pluggy,iniconfig,unittest}{.py,/**/*}",
  "{GNUmakefile,makefile}",
];

/** Whether a path's difference between two trees can change which tests run, or how they are counted. */
export async function altersRunner(
  source: Source,
  trees: [string, string],
  path: string,
  runner: Runner,
): Promise<boolean> {
  if (!SHARED.test(path)) return isRunnerConfig(path);
  const [before, after] = await Promise.all(
    trees.map(async (tree) => {
      const bytes = await source.read(tree, path);
      const manifest = basename(path) === "package.json" ? parseManifest(bytes) : undefined;
      return manifest ? runnerPart(manifest, runner) : runnerSettings(path, decodeText(bytes ?? new Uint8Array()));
    }),
  );
  return before !== after;
}

/** Puts a task's tests and its runner's configuration back over whatever a solution did to them. */
export function createRestorer(source: Source, task: CommitTask, base: string, baseline: string) {
  const { manifest } = task;
  const fixed = new Set(touchedPaths(task.fix));
  const pinned = new Set([
    ...touchedPaths(task.hiddenTests).filter((path) => !SHARED.test(path)),
    ...manifest.runner_files,
  ]);
  const holdsTests = new Set([...manifest.fail_to_pass, ...manifest.pass_to_pass].map(fileOf));
  const [isTest, isUsualTest, isStandIn] = [
    createMatcher(manifest.tests),
    createMatcher(DEFAULT_TEST_PATTERNS),
    createMatcher(STAND_INS),
  ];
  const isGuarded = (path: string) => isTest(path) || pinned.has(path);
  // The fix shows which paths are a solution's to change, whatever they look like.
  const isSuspect = (path: string, isNew: boolean) =>
    !fixed.has(path) && (isNew ? isStandIn(path) : holdsTests.has(path) || isUsualTest(path));

  return {
    /** A section that would be undone anyway need not apply, and is often a test run's litter. */
    isMoot: ({ kind, path, from }: FilePatch) =>
      !from && (isGuarded(path) || (kind === "add" && isSuspect(path, true))),

    async restore(patched: string): Promise<{ tree: string; restored: string[] }> {
      const whole = new Set<string>();
      const merged: Record<string, string> = {};
      for (const { path, kind } of await source.changes(baseline, patched)) {
        if (isGuarded(path) || isSuspect(path, kind === "added")) whole.add(path);
        else if (await altersRunner(source, [baseline, patched], path, manifest)) {
          const text = basename(path) === "package.json" ? await mergedManifest(patched, path) : undefined;
          if (text) merged[path] = text;
          else whole.add(path);
        }
      }
      const grafted = await source.graft(patched, baseline, (path) => whole.has(path));
      const tree = Object.keys(merged).length > 0 ? await source.overlay(grafted, merged) : grafted;
      const own = (await source.changes(base, patched)).map(({ path }) => path);
      return { tree, restored: own.filter((path) => whole.has(path) || Object.hasOwn(merged, path)) };
    },
  };

  /** Undefined where the original serves as well. */
  async function mergedManifest(patched: string, path: string): Promise<string | undefined> {
    const read = async (tree: string) => source.read(tree, path).then((bytes) => bytes && parseManifest(bytes));
    const [changed, original = {}, start = {}] = await Promise.all([patched, baseline, base].map(read));
    if (!changed) return undefined;
    const mergedFrom = (each: Record<string, unknown>) => jsonText(withRunnerPart(each, original, manifest));
    return mergedFrom(changed) === mergedFrom(start) ? undefined : mergedFrom(changed);
  }
}
