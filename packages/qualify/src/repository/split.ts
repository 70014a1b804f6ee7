import { errorCode, type Finding } from "@counterfoil/core/internal";
import { createMatcher } from "@counterfoil/scope/internal";
import { altersHarness, type Source } from "@counterfoil/trial/internal";
import { someOf } from "../attempts.js";
import { MAX_BYTES } from "../corpus/files.js";
import { Refusal } from "../model.js";
import { canHoldTests, splitInlineTests } from "./inline-tests.js";
import { isProse } from "./prose.js";
import { readPatch } from "./read.js";
import { harnessFor, type TestCommand } from "./test-command.js";

export interface Split {
  commit?: string;
  base: { commit: string; tree: string };
  /** Trees: the base with the hidden tests, and that with the fix too. */
  baseline: string;
  fixed: string;
  /** Patches to the base. The second may be empty. */
  fix: Buffer;
  hiddenTests: Buffer;
  runnerFiles: string[];
  /** Set where tests can stand inside source files: those of the files that hold hidden ones. */
  inlineTests?: string[];
  findings: Finding[];
}

function parentOf(source: Source, commit: string, revision = commit) {
  return source.commit(`${commit}^`).catch((error: unknown) => {
    throw errorCode(error) === "unknown_revision"
      ? Refusal.because("no_parent", `${revision} is a first commit, so there is no base for it to fix`)
      : error;
  });
}

/** Refuses, by its changes alone, a commit that cannot be a fix with a test. */
export async function requireTestedFix(source: Source, commit: string, tests: readonly string[]): Promise<void> {
  const [{ tree }, base] = await Promise.all([source.commit(commit), parentOf(source, commit)]);
  const isTest = createMatcher(tests);
  const paths = (await source.changes(base.tree, tree))
    .map(({ path }) => path)
    .filter((path) => !path.startsWith("../"));
  if (!paths.some(isTest) && Object.keys((await splitInlineTests(source, base.tree, tree, paths)).tests).length === 0)
    throw Refusal.because("no_tests_changed", "it adds or edits no test");
  if (paths.every((path) => isTest(path) || isProse(path)))
    throw Refusal.because(
      "no_fix",
      "it changes nothing but tests and prose; if that is wrong, name the tests with --tests",
    );
}

/** Tests, their data and the runner's configuration are hidden; all else in the commit is the fix. */
export async function splitCommit(
  source: Source,
  revision: string,
  tests: readonly string[],
  runner: TestCommand,
): Promise<Split & { commit: string }> {
  const { commit, tree } = await source.commit(revision);
  const base = await parentOf(source, commit, revision);
  const isTest = createMatcher(tests);
  const harness = await harnessFor(source, tree, runner);
  const [hidden, fix, outside] = [new Set<string>(), new Set<string>(), new Set<string>()];
  for (const { path } of await source.changes(base.tree, tree)) {
    if (path.startsWith("../")) outside.add(path);
    else if (
      isTest(path) ||
      harness.drivers.includes(path) ||
      (await altersHarness(source, harness, [base.tree, tree], path))
    )
      hidden.add(path);
    else fix.add(path);
  }
  const having = (...sets: Set<string>[]) => source.graft(base.tree, tree, (path) => sets.some((set) => set.has(path)));
  const inline = await splitInlineTests(source, base.tree, tree, [...fix]);
  const fixOnly = await source.overlay(await having(fix), inline.code);
  if (fixOnly === base.tree) {
    throw Refusal.because(
      "no_fix",
      `${revision} changes nothing but tests and their configuration; if that is wrong, name the tests with --tests`,
    );
  }

  const patchTo = async (target: string, name: string) => {
    const patch = await source.diff(base.tree, target);
    if (patch.length > MAX_BYTES.large)
      throw Refusal.because("too_large", `${name} would be larger than ${MAX_BYTES.large} bytes`);
    const applied = await source.apply(base.tree, patch.length > 0 ? readPatch(name, patch) : []);
    if (applied.ok && applied.tree === target) return patch;
    throw Refusal.because(
      "patch_does_not_apply",
      `${name} cannot hold this change${applied.ok ? "" : `: ${applied.findings[0]?.message}`}`,
    );
  };
  const baseline = await source.overlay(await having(hidden), inline.tests);
  const message = `changes outside the project's folder are left out: ${someOf([...outside])}`;
  return {
    commit,
    base,
    baseline,
    fixed: await having(hidden, fix),
    fix: await patchTo(fixOnly, "fix.patch"),
    hiddenTests: await patchTo(baseline, "tests.patch"),
    runnerFiles: harness.files.filter((path) => !fix.has(path)),
    ...([...fix].some(canHoldTests) && { inlineTests: Object.keys(inline.tests) }),
    findings: outside.size > 0 ? [{ code: "changes_left_out", severity: "warning", message }] : [],
  };
}
