import { mkdirSync, mkdtempSync, renameSync, rmSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import {
  CounterfoilError,
  couldNot,
  type Finding,
  realLocation,
  sha256Hex,
  UsageError,
} from "@counterfoil/core/internal";
import { type RepositoryTask, TASK_DOCUMENTS } from "@counterfoil/receipts/internal";
import { compareRuns, type TestResult, type TestRun } from "@counterfoil/trial";
import { someOf } from "../attempts.js";
import { faultsOf, jsonText, writeWhole } from "../corpus/files.js";
import { isPresent, manifestPath } from "../corpus/open.js";
import { Refusal } from "../model.js";
import { NO_REPORT } from "./judge.js";
import type { Split } from "./split.js";
import type { TestCommand } from "./test-command.js";
import type { Workshop } from "./workshop.js";

/** What one run on each side of the fix showed. */
export interface BothSides {
  /** The results with the fix. */
  tests: readonly TestResult[];
  /** Ids. */
  fixed: string[];
  stillPassing: string[];
  failing: string[];
}

/** A task's two lists. An error among the findings refuses the task. */
export type Chosen = Pick<RepositoryTask, "fail_to_pass" | "pass_to_pass"> & { findings: Finding[] };

export interface Recipe {
  root: string;
  id: string;
  title: string;
  category?: string;
  prompt: Buffer;
  runner: TestCommand;
  tests: string[];
  split: Split;
  controls?: [name: string, patch: Buffer][];
  extensions?: RepositoryTask["extensions"];
  /** Default: every test that the fix turns green, and every one that passes on both sides. */
  choose?(observed: BothSides): Chosen;
}

export interface MadeTask {
  ok: true;
  path: string;
  task: RepositoryTask;
  findings: Finding[];
}

export const hasTask = (root: string, id: string) => isPresent(join(root, dirname(manifestPath(id))));

export function requireNewId(root: string, id: string): void {
  if (!/^[A-Za-z0-9][\w.-]{0,119}$/.test(id)) {
    throw new UsageError(
      "invalid_id",
      `an id is up to 120 letters, digits, dots, hyphens and underscores, not "${id}"`,
    );
  }
  if (hasTask(root, id)) {
    throw new UsageError("task_exists", `${join(root, "tasks", id)} exists; remove it, or choose another id`);
  }
}

/** Runs both sides of a split, and writes the task. All or nothing: it throws a `Refusal` if there is no task in it. */
export async function makeTask({ source, bench }: Workshop, recipe: Recipe): Promise<MadeTask> {
  const { root, id, title, category, runner, tests, split, choose = everyTest } = recipe;
  const files = new Map<string, Buffer>();
  const pin = (name: string, bytes: Buffer) => {
    if (files.has(name)) throw new UsageError("usage", `two controls have the name ${basename(name)}`);
    files.set(name, bytes);
    return { path: name, sha256: sha256Hex(bytes) };
  };
  const controls = (recipe.controls ?? []).map(([name, patch]) => pin(`controls/${name}.patch`, patch));
  const { environment, test, findings: notes } = await bench(split.base, runner);
  const { findings, ...lists } = choose(await observe(split, test));
  if (findings.some(({ severity }) => severity === "error")) throw new Refusal(findings);

  const extensions = {
    ...(split.inlineTests && { inline_tests: split.inlineTests }),
    ...(environment && { environment }),
    prompt_rewritten: false,
    ...recipe.extensions,
  };
  const task: RepositoryTask = {
    schema_version: "counterfoil.task.v1",
    task_id: id,
    title,
    ...(category && { category }),
    repository: relative(realLocation(root), source.dir) || ".",
    base: split.base,
    ...(split.commit && { fix_commit: split.commit }),
    ...runner,
    tests,
    runner_files: split.runnerFiles,
    prompt: pin("task.md", recipe.prompt),
    fix: pin("fix.patch", split.fix),
    hidden_tests: split.hiddenTests.length > 0 ? pin("tests.patch", split.hiddenTests) : null,
    controls,
    ...lists,
    extensions,
  };
  const faults = faultsOf(TASK_DOCUMENTS.task, task);
  if (faults.length > 0) throw new Refusal(faults);
  const path = join(root, manifestPath(id));
  writeFolder(dirname(path), files.set("task.json", Buffer.from(jsonText(task))));
  return { ok: true, path, task, findings: [...split.findings, ...notes, ...findings] };
}

async function observe(split: Split, test: (tree: string) => Promise<TestRun>): Promise<BothSides> {
  const run = async (tree: string, side: string): Promise<TestRun> => {
    const result = await test(tree);
    const { problem } = result;
    if (problem?.code === "launch_failed")
      throw new CounterfoilError(problem.code, `could not run the tests: ${problem.message}`);
    if (problem)
      throw Refusal.because(problem.code, `the tests ${side} the fix did not run through: ${problem.message}`);
    if (result.tests === null)
      throw Refusal.because("no_test_report", `${side} the fix, ${NO_REPORT}${howItEnded(result)}`);
    return result;
  };
  const after = await run(split.fixed, "with");
  const before = await run(split.baseline, "without");
  const { fixed, stillPassing, broken, stillFailing } = compareRuns(before, after);
  const tests = after.tests ?? [];
  // An example in a doc comment may have come with the fix, and no other solution would bring it.
  const earlier = new Set(before.tests?.map(({ id }) => id));
  const examples = tests.filter(({ id, fingerprint }) => fingerprint !== undefined && !earlier.has(id));
  const unfair = new Set(examples.map(({ id }) => id));
  return { tests, fixed: fixed.filter((id) => !unfair.has(id)), stillPassing, failing: [...broken, ...stillFailing] };
}

function everyTest({ fixed, stillPassing, failing }: BothSides): Chosen {
  if (fixed.length === 0) {
    const advice =
      failing.length > 0
        ? `these fail with it: ${someOf(failing)}`
        : "if a fixed file was taken for a test, name the tests with --tests";
    throw Refusal.because("no_target_tests", `no test fails without the fix and passes with it; ${advice}`);
  }
  const message = `${failing.length} test(s) fail with the fix, and are on neither list: ${someOf(failing)}`;
  const findings: Finding[] = failing.length > 0 ? [{ code: "tests_left_out", severity: "warning", message }] : [];
  return { fail_to_pass: fixed, pass_to_pass: stillPassing, findings };
}

function howItEnded({ exitCode, complaint }: TestRun): string {
  return exitCode === 0 ? "" : ` (it exited with ${exitCode}${complaint && `: ${complaint}`})`;
}

function writeFolder(folder: string, files: ReadonlyMap<string, Buffer>): void {
  let staging: string | undefined;
  try {
    mkdirSync(dirname(folder), { recursive: true });
    staging = mkdtempSync(join(dirname(folder), ".new-"));
    // Hashes are of bytes, which git must not convert on another machine.
    writeWhole(join(staging, "task/.gitattributes"), "* -text\n");
    for (const [name, bytes] of files) writeWhole(join(staging, "task", name), bytes);
    renameSync(join(staging, "task"), folder);
  } catch (error) {
    throw couldNot(`write ${folder}`, error);
  } finally {
    if (staging) rmSync(staging, { recursive: true, force: true });
  }
}
