import { mkdirSync, mkdtempSync, renameSync, rmSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import {
  CounterfoilError,
  couldNot,
  type Finding,
  readBounded,
  realLocation,
  sha256Hex,
  UsageError,
} from "@counterfoil/core";
import { Git } from "@counterfoil/exec";
import { type RepositoryTask, readConfig, TASK_DOCUMENTS } from "@counterfoil/receipts";
import { compareRuns, type Source, settleSuite, type TestRun, withSource } from "@counterfoil/trial";
import { someOf } from "../attempts.js";
import { faultsOf, jsonText, MAX_BYTES, writeWhole } from "../corpus/files.js";
import { isPresent, manifestPath } from "../corpus/open.js";
import { Refusal, refusalFindings } from "../model.js";
import { NO_REPORT } from "./judge.js";
import { readPatch } from "./read.js";
import { type Split, splitCommit } from "./split.js";
import { type TestCommand, testOptions } from "./test-command.js";

export interface NewTaskOptions {
  root: string;
  id: string;
  /** The commit that fixes a bug. Its first parent is the base. */
  fromCommit: string;
  /** The project's folder in a clone. Default: the current one. */
  dir?: string;
  command: readonly string[];
  /** These four fall back on the project's `counterfoil.json`. */
  setup?: string;
  junit?: readonly string[];
  tests?: readonly string[];
  timeout?: number;
  /** A file with the prompt. Default: the commit's message. */
  prompt?: string;
  /** Patch files with wrong solutions. */
  controls?: readonly string[];
  category?: string;
  signal?: AbortSignal;
}

export type NewTask =
  { ok: true; path: string; task: RepositoryTask; findings: Finding[] } | { ok: false; findings: Finding[] };

const TRAILER = /^([\w-]+-by|Change-Id): .*\n?/gim;

/** Splits a fix commit into the fix and its hidden tests, runs both sides, and writes the task. All or nothing. */
export async function createTask(options: NewTaskOptions): Promise<NewTask> {
  const { root, id, dir = ".", command, category, signal } = options;
  if (!/^[A-Za-z0-9][\w.-]{0,119}$/.test(id)) {
    throw new UsageError(
      "invalid_id",
      `an id is up to 120 letters, digits, dots, hyphens and underscores, not "${id}"`,
    );
  }
  if (category !== undefined && !/^[a-z0-9]+(-[a-z0-9]+)*$/.test(category)) {
    throw new UsageError("usage", `a category is lower-case words joined by hyphens, not "${category}"`);
  }
  if (command.length === 0) throw new UsageError("usage", "a task needs a test command");
  const path = join(root, manifestPath(id));
  if (isPresent(dirname(path)))
    throw new UsageError("task_exists", `${dirname(path)} exists; remove it, or choose another id`);
  const config = readConfig(dir);
  const { tests, ...settings } = settleSuite(options, config);
  const runner: TestCommand = {
    command: [...command],
    setup: settings.setup,
    junit: settings.junit,
    timeout: settings.timeout,
  };
  const files = new Map<string, Buffer>();
  const pin = (name: string, bytes: Buffer) => {
    if (files.has(name)) throw new UsageError("usage", `two controls have the name ${basename(name)}`);
    files.set(name, bytes);
    return { path: name, sha256: sha256Hex(bytes) };
  };

  try {
    const ownPrompt = options.prompt === undefined ? undefined : readBounded(options.prompt, MAX_BYTES.program);
    if (ownPrompt?.length === 0) throw Refusal.because("empty_file", `the prompt ${options.prompt} is empty`);
    const controls = (options.controls ?? []).map((file) => {
      const bytes = readBounded(file, MAX_BYTES.large);
      readPatch(file, bytes);
      return pin(`controls/${basename(file).replace(/\.(patch|diff)$/, "")}.patch`, bytes);
    });
    const { task, findings } = await withSource({ dir, signal }, async (source) => {
      const split = await splitCommit(source, options.fromCommit, tests, runner);
      const { findings, ...lists } = await observe(source, split, runner);
      const log = await new Git(dir, { signal }).ask([
        "log",
        "-1",
        "--no-show-signature",
        "--encoding=UTF-8",
        "--format=%B",
        split.commit,
      ]);
      const message = log?.replace(TRAILER, "").trim() || id;
      const task: RepositoryTask = {
        schema_version: "counterfoil.task.v1",
        task_id: id,
        title: message.split("\n")[0] ?? id,
        ...(category && { category }),
        repository: relative(realLocation(root), source.dir) || ".",
        base: split.base,
        fix_commit: split.commit,
        ...runner,
        tests,
        runner_files: split.runnerFiles,
        prompt: pin("task.md", ownPrompt ?? Buffer.from(`${message}\n`)),
        fix: pin("fix.patch", split.fix),
        hidden_tests: split.hiddenTests.length > 0 ? pin("tests.patch", split.hiddenTests) : null,
        controls,
        ...lists,
      };
      return { task, findings: [...split.findings, ...findings] };
    });
    const faults = faultsOf(TASK_DOCUMENTS.task, task);
    if (faults.length > 0) throw new Refusal(faults);
    writeFolder(dirname(path), files.set("task.json", Buffer.from(jsonText(task))));
    return { ok: true, path, task, findings };
  } catch (error) {
    return { ok: false, findings: refusalFindings(error) };
  }
}

async function observe(source: Source, { baseline, fixed }: Split, runner: TestCommand) {
  const run = async (tree: string, side: string): Promise<TestRun> => {
    const result = await source.test(tree, testOptions(runner));
    const { problem } = result;
    if (problem?.code === "launch_failed")
      throw new CounterfoilError(problem.code, `could not run the tests: ${problem.message}`);
    if (problem)
      throw Refusal.because(problem.code, `the tests ${side} the fix did not run through: ${problem.message}`);
    if (result.tests === null)
      throw Refusal.because("no_test_report", `${side} the fix, ${NO_REPORT}${howItEnded(result)}`);
    return result;
  };
  const after = await run(fixed, "with");
  const {
    fixed: fail_to_pass,
    stillPassing: pass_to_pass,
    broken,
    stillFailing,
  } = compareRuns(await run(baseline, "without"), after);
  const failing = [...broken, ...stillFailing];
  if (fail_to_pass.length === 0) {
    const advice =
      failing.length > 0
        ? `these fail with it: ${someOf(failing)}`
        : "if a fixed file was taken for a test, name the tests with --tests";
    throw Refusal.because("no_target_tests", `no test fails without the fix and passes with it; ${advice}`);
  }
  const message = `${failing.length} test(s) fail with the fix, and are on neither list: ${someOf(failing)}`;
  const findings: Finding[] = failing.length > 0 ? [{ code: "tests_left_out", severity: "warning", message }] : [];
  return { fail_to_pass, pass_to_pass, findings };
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
