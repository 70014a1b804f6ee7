import { CounterfoilError } from "@counterfoil/core";
import { harnessOf } from "@counterfoil/runners";
import { altersHarness, type TestRun } from "@counterfoil/trial/internal";
import { both } from "../both.js";
import type { Role } from "../settings.js";
import { confirmCached } from "./cached-base.js";
import type { ChangeEvidence, Tested } from "./evidence.js";
import { editsOnlyFixtures } from "./fixtures.js";
import { fourTrees } from "./mixed-trees.js";
import { changedTestFiles, fillIn } from "./selection.js";
import { runAffected, wholeBase } from "./unaffected.js";

/** Runs the tests of the four trees, leaving out those whose results are already known. */
export async function runTrees(change: ChangeEvidence, command: readonly string[]): Promise<Tested> {
  const { source, base, head, settings, redactor, confine, onProgress, policy } = change;
  const { junit, timeout, setup } = settings;
  const unlinted = new Set<string>();
  const suite = source.suite({
    command,
    junit,
    timeout,
    setup: setup ?? undefined,
    redactor,
    confine,
    logsLoads: true,
    keepsReplay: true,
    unlinted,
  });
  const [trees, harness] = await both(fourTrees(change), readHarness(change, command));
  const run = async (role: Role, files?: string[]) => {
    onProgress?.(role);
    const [tree, only] = [trees[role], files?.map((file) => ({ file }))];
    const ran = await suite.run(tree, { only });
    // A linter may refuse new tests that name what the old code lacks, and so keep them from running.
    const isRefused = role === "base_with_tests" && !ran.tests && !ran.passed && !ran.problem && onHead.tests;
    if (!isRefused || unlinted.has(tree)) return ran;
    unlinted.add(tree);
    return suite.run(tree, { only, fresh: true });
  };

  // If the runner's configuration changed, a test can vanish from a file that the change never touched.
  const mayUseCache = !policy?.fresh && base !== head && harness.edits.length === 0;
  const cached = mayUseCache ? suite.readCache(base, harness.paths.base) : undefined;
  // The base runs first, so that the changed code cannot affect its results.
  const mayNarrow = !cached && base !== head && harness.edits.length === 0;
  const narrow = mayNarrow ? await runAffected(change, suite) : undefined;
  const first = cached ?? narrow?.run ?? (await run(base === head ? "head" : "base"));
  const onHead: TestRun = base === head ? first : await run("head");
  const onBase = cached
    ? await confirmCached(suite, base, cached, onHead)
    : narrow
      ? await wholeBase(suite, base, narrow, onHead)
      : first;
  const recordedBase = narrow && onBase.selected ? narrow.run : onBase;
  const { problem } = onHead;
  if (problem && problem.code === onBase.problem?.code && /^(launch|setup)_failed$/.test(problem.code)) {
    throw new CounterfoilError(problem.code, redactor.text(`could not run the tests: ${problem.message}`));
  }
  suite.writeCache(base, harness.paths.base, onBase);
  if (head !== base) suite.writeCache(head, harness.paths.head, onHead);

  const isMixed =
    ![base, head].includes(trees.base_with_tests) || ![base, head].includes(trees.head_with_original_tests);
  const files =
    isMixed && harness.edits.length === 0 ? await changedTestFiles(change, trees, [onBase, onHead]) : undefined;
  const selected: Tested["selected"] = {};
  if (recordedBase !== onBase) selected.base = [...new Set(recordedBase.tests?.map(({ file = "" }) => file))].sort();
  const runMixed = async (role: Role, sameCode: TestRun, sameTests: TestRun) => {
    const known = trees[role] === head ? onHead : trees[role] === base ? onBase : undefined;
    const partial = files && !known ? await run(role, files) : undefined;
    const filled = partial && files && fillIn(partial, files, sameCode, sameTests);
    if (partial && filled) selected[role] = files;
    const recorded = known ?? (partial && filled ? partial : await run(role));
    return { recorded: recorded === onBase ? recordedBase : recorded, filled: filled ?? recorded };
  };
  const withTests = await runMixed("base_with_tests", onBase, onHead);
  const original = await runMixed("head_with_original_tests", onHead, onBase);
  const runsOf = (form: "recorded" | "filled") => ({
    base: form === "recorded" ? recordedBase : onBase,
    base_with_tests: withTests[form],
    head: onHead,
    head_with_original_tests: original[form],
  });

  // A test file that the command names, or that starts other tests or holds their fixtures, is judged as a test.
  const holders = new Set(
    [onBase, onHead]
      .flatMap(({ tests }) => tests?.filter(({ runner, group }) => runner && !group) ?? [])
      .map(({ file }) => file),
  );
  for (const file of settings.frozen_tests ? [] : change.text.files.filter(editsOnlyFixtures)) holders.add(file.path);
  return {
    ...{ ...change, command, suite, trees, selected },
    recorded: runsOf("recorded"),
    runs: runsOf("filled"),
    harnessEdits: harness.edits.filter((path) => !holders.has(path)),
    expectedRunners: harness.runners,
  };
}

async function readHarness(
  { source, base, head, changes, settings, isTest }: ChangeEvidence,
  command: readonly string[],
) {
  const [before, after] = await both(source.files(base), source.files(head));
  const [old, now] = await both(
    harnessOf(before, command, settings.setup ?? undefined),
    harnessOf(after, command, settings.setup ?? undefined),
  );
  const edits: string[] = [];
  for (const { path, kind } of changes) {
    // Such a file is swapped along with the tests, so the mixed trees reveal whatever an edit to it hides.
    const isSwapped =
      isTest(path) &&
      /\.[cm]?[jt]sx?$|\.py$/.test(path) &&
      (old.drivers.includes(path) || now.drivers.includes(path)) &&
      !/conf/.test(path);
    if (kind === "mode_changed" || isSwapped) continue;
    const isStarted = old.started.includes(path);
    if (
      isStarted ||
      (await altersHarness(source, old, [base, head], path)) ||
      (await altersHarness(source, now, [base, head], path))
    )
      edits.push(path);
  }
  return { edits, runners: now.runners, paths: { base: before.paths, head: after.paths } };
}
