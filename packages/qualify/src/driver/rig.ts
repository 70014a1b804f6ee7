import { mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { applying, couldNot, removeFolder, sha256Hex } from "@counterfoil/core/internal";
import { runLimitations } from "@counterfoil/trial/internal";
import { unrun } from "../attempts.js";
import { scratchFolder } from "../conditions.js";
import { editsIn } from "../edits.js";
import { type Attempt, type Conditions, type DriverTask, PROMPT_NAME, type Rig } from "../model.js";
import { commitAll } from "../repository/workplace.js";
import { type DriverRun, runDriver } from "./run.js";
import { prepareTypeScript } from "./typescript.js";

type Files = ReadonlyMap<string, Buffer>;

/** Calls `work` with a rig whose workspaces hold the task's files and nothing else, since drivers may list them. */
export async function withDriverRig<T>(
  task: DriverTask,
  conditions: Conditions,
  work: (rig: Rig) => Promise<T>,
): Promise<T> {
  const scratch = scratchFolder(conditions);
  try {
    const fixes = task.fix.map(({ path, content }) => [path, content] as const);
    const hook = await prepareTypeScript(join(scratch, "types"), [...task.files, ...fixes], task.driver.source);
    const start: Files = new Map([...task.files, [PROMPT_NAME, task.prompt]]);
    const seen: Parameters<typeof runLimitations>[0][number][] = [];

    const attemptOn = (files: Files, phase: DriverRun["phase"], number: number) =>
      inWorkspace(join(scratch, `${phase}-${number}`), files, async (workspace) => {
        const { escaped, sandbox, ...attempt } = await runDriver(
          task,
          { ...hook, workspace, phase, number },
          conditions,
        );
        seen.push({ escaped, sandbox });
        return attempt;
      });

    return await work({
      async attempt(phase, number) {
        if (phase === "baseline") return attemptOn(start, phase, number);
        const misfit = task.fix.find(({ path, before }) => sha256Hex(task.files.get(path) ?? "") !== before);
        if (misfit) return unrun("patch_failure", `the fixture's ${misfit.path} does not have the fix's before_sha256`);
        return attemptOn(new Map([...start, ...fixes]), phase, number);
      },
      async grade(patch) {
        const folder = join(scratch, "patched");
        writeFiles(folder, start);
        const patched = await (await import("./patched.js")).patchedFiles(folder, start, patch, conditions.signal);
        const attempt =
          typeof patched === "string" ? unrun("patch_failure", patched) : await attemptOn(patched, "agent_run", 1);
        return { ...attempt, restored: [] };
      },
      wrongSolutions: async () => [],
      scrutinise: async () => ({ findings: [] }),
      editsIn(folder) {
        const pristine = mkdtempSync(join(scratch, "pristine-"));
        writeFiles(pristine, task.files);
        return editsIn(folder, { pristine }, conditions);
      },
      async checkout(folder) {
        writeFiles(folder, start);
        await commitAll(folder);
        return { dir: folder, prompt: PROMPT_NAME, setup: null, redirect: (text) => text };
      },
      limitations: () => [
        ...runLimitations(seen, conditions.confine),
        ...applying([
          [
            true,
            "driver_imports_unhashed",
            "Files that the driver imports from the corpus are not among the hashed inputs.",
          ],
          [hook.nodeOptions.length > 0, "types_stripped", "TypeScript ran with its types stripped, not checked."],
        ]),
      ],
    });
  } finally {
    removeFolder(scratch);
  }
}

async function inWorkspace(folder: string, files: Files, run: (folder: string) => Promise<Attempt>): Promise<Attempt> {
  try {
    writeFiles(folder, files);
  } catch (error) {
    return unrun("setup_failure", couldNot("make the workspace", error).message);
  }
  const attempt = await run(folder);
  try {
    removeFolder(folder);
    return attempt;
  } catch {
    return { ...attempt, outcome: "cleanup_failure", cause: "the workspace could not be removed" };
  }
}

function writeFiles(folder: string, files: Files): void {
  for (const [path, content] of files) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content, { flag: "wx" });
  }
}
