import { type FilePatch, touchedPaths } from "@counterfoil/patch";
import { readConfig } from "@counterfoil/receipts/internal";
import { settleSuite } from "@counterfoil/trial/internal";
import { MAX_BYTES } from "../corpus/files.js";
import { Refusal, refusalFindings } from "../model.js";
import type { NewTask } from "./create.js";
import { canHoldTests } from "./inline-tests.js";
import { makeTask, type Recipe, requireNewId } from "./make.js";
import { readPatch } from "./read.js";
import type { Split } from "./split.js";
import { findCommand, harnessFor, type MakingOptions, testCommand } from "./test-command.js";
import { withWorkshop } from "./workshop.js";

export interface PatchTaskOptions
  extends MakingOptions,
    Pick<Recipe, "id" | "choose" | "extensions" | "category" | "controls"> {
  /** The commit that both patches apply to. */
  base: string;
  fix: string;
  /** May be empty. */
  hiddenTests: string;
  prompt: string;
  /** Where the command is found and not given, pytest runs only these files. */
  testFiles?: readonly string[];
}

const LONGEST_TITLE = 200;

/** Like `createTask`, for a fix and hidden tests that are already two patches. */
export async function createTaskFromPatches(options: PatchTaskOptions): Promise<NewTask> {
  const { root, id, dir = ".", choose, extensions, category, controls, testFiles = [] } = options;
  requireNewId(root, id);
  const config = readConfig(dir);
  const { tests, ...settings } = settleSuite(options, config);
  try {
    const prompt = Buffer.from(`${options.prompt.trim()}\n`);
    if (prompt.length === 1) throw Refusal.because("empty_file", "the prompt is empty");
    if (prompt.length > MAX_BYTES.program) throw Refusal.because("too_large", "the prompt is larger than 1 MiB");
    const [fix, hiddenTests] = [
      Buffer.from(options.fix),
      Buffer.from(options.hiddenTests.trim() && options.hiddenTests),
    ];
    const fixFiles = readPatch("fix.patch", fix);
    const testPatch = hiddenTests.length > 0 ? readPatch("tests.patch", hiddenTests) : [];
    return await withWorkshop(options, async (workshop) => {
      const { source } = workshop;
      const apply = async (tree: string, files: FilePatch[], what: string) => {
        const applied = await source.apply(tree, files);
        if (applied.ok) return applied.tree;
        throw Refusal.because("patch_does_not_apply", `${what}: ${applied.findings[0]?.message}`);
      };
      const base = await source.commit(options.base);
      const baseline = await apply(base.tree, testPatch, "the hidden tests");
      const fixed = await apply(baseline, fixFiles, "the fix");
      const fixes = touchedPaths(fixFiles);
      const shared = touchedPaths(testPatch).filter((path) => fixes.includes(path) && canHoldTests(path));

      let command = options.command?.length ? options.command : await findCommand(source, fixed, config);
      if (command !== options.command && command.includes("pytest")) {
        const { paths } = await source.files(fixed);
        command = [...command, ...testFiles.filter((file) => paths.includes(file) && !file.startsWith("-"))];
      }
      const runner = testCommand(command, settings);
      const runnerFiles = (await harnessFor(source, fixed, runner)).files.filter((path) => !fixes.includes(path));
      const inlineTests = fixes.some(canHoldTests) ? shared : undefined;
      const split: Split = { base, baseline, fixed, fix, hiddenTests, runnerFiles, inlineTests, findings: [] };
      const title = (options.prompt.trim().split(/\r?\n/)[0] ?? id).slice(0, LONGEST_TITLE).toWellFormed();
      return makeTask(workshop, {
        root,
        id,
        title,
        prompt,
        runner,
        tests,
        split,
        choose,
        extensions,
        category,
        controls,
      });
    });
  } catch (error) {
    return { ok: false, findings: refusalFindings(error) };
  }
}
