import { basename } from "node:path";
import { type Finding, readBounded, UsageError } from "@counterfoil/core/internal";
import type { SandboxOptions } from "@counterfoil/exec";
import { readConfig } from "@counterfoil/receipts/internal";
import { settleSuite } from "@counterfoil/trial/internal";
import { MAX_BYTES } from "../corpus/files.js";
import { Refusal, refusalFindings } from "../model.js";
import { type MadeTask, makeTask, requireNewId } from "./make.js";
import { provenanceIn, wordsOf } from "./provenance.js";
import { readPatch } from "./read.js";
import { splitCommit } from "./split.js";
import { testCommand } from "./test-command.js";
import { withWorkshop } from "./workshop.js";

export interface NewTaskOptions extends SandboxOptions {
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

export type NewTask = MadeTask | { ok: false; findings: Finding[] };

/** Splits a fix commit into the fix and its hidden tests, runs both sides, and writes the task. All or nothing. */
export async function createTask(options: NewTaskOptions): Promise<NewTask> {
  const { root, id, dir = ".", command, category } = options;
  requireNewId(root, id);
  if (category !== undefined && !/^[a-z0-9]+(-[a-z0-9]+)*$/.test(category)) {
    throw new UsageError("usage", `a category is lower-case words joined by hyphens, not "${category}"`);
  }
  if (command.length === 0) throw new UsageError("usage", "a task needs a test command");
  const { tests, ...settings } = settleSuite(options, readConfig(dir));
  const runner = testCommand(command, settings);
  try {
    const ownPrompt = options.prompt === undefined ? undefined : readBounded(options.prompt, MAX_BYTES.program);
    if (ownPrompt?.length === 0) throw Refusal.because("empty_file", `the prompt ${options.prompt} is empty`);
    const controls = (options.controls ?? []).map((file): [string, Buffer] => {
      const bytes = readBounded(file, MAX_BYTES.large);
      readPatch(file, bytes);
      return [basename(file).replace(/\.(patch|diff)$/, ""), bytes];
    });
    return await withWorkshop(options, async (workshop) => {
      const split = await splitCommit(workshop.source, options.fromCommit, tests, runner);
      const { title, prompt } = await wordsOf(workshop.git, split.commit);
      const origin = await provenanceIn(workshop.source.dir, split.commit);
      const extensions = { origin, prompt_rewritten: ownPrompt !== undefined };
      const recipe = { root, id, title, category, runner, tests, split, controls, extensions };
      return makeTask(workshop, { ...recipe, prompt: ownPrompt ?? prompt });
    });
  } catch (error) {
    return { ok: false, findings: refusalFindings(error) };
  }
}
