import { type FilePatch, touchedPaths } from "@counterfoil/patch";
import type { Harness } from "@counterfoil/runners";
import type { Source } from "@counterfoil/trial";
import { type CommitTask, PROMPT_NAME } from "../model.js";
import { canHoldTests } from "./inline-tests.js";
import { createRestorer } from "./restore.js";

type Patch = readonly FilePatch[];
/** A solution as it was patched in, and as it is graded: with the tests, and so with `restored` undone. */
type Solved = { patched: string; tree: string; restored: string[] } | { cause: string };

/** The trees that come of a task's solutions. `baseline` is its base with the hidden tests. */
export function solutionTrees(source: Source, task: CommitTask, harness: Harness, baseline: string) {
  const base = task.manifest.base.tree;
  const { isMoot, restore } = createRestorer(source, task, harness, baseline);
  const hidden = new Set(touchedPaths(task.hiddenTests));
  const mayHoldHiddenTests = (path: string) => hidden.has(path) || canHoldTests(path);
  const known = new WeakMap<Patch, Promise<Solved>>();

  async function patched(patch: Patch, onto = base): Promise<{ tree: string } | { cause: string }> {
    // A checkout holds the prompt, so an agent's patch may edit or remove a file that the base never had.
    const isPrompt = ({ path }: FilePatch) => path === PROMPT_NAME || path === `COUNTERFOIL-${PROMPT_NAME}`;
    const files: FilePatch[] = [];
    for (const file of patch) {
      if (!isMoot(file) && !(isPrompt(file) && !(await source.read(base, file.path)))) files.push(file);
    }
    const applied = await source.apply(onto, files);
    return applied.ok
      ? applied
      : { cause: applied.findings.map(({ path, message }) => (path ? `${path}: ${message}` : message)).join("; ") };
  }

  async function derive(patch: Patch): Promise<Solved> {
    // Most solutions touch no file of the hidden tests, and can go straight on top of those.
    const direct = touchedPaths(patch).some(mayHoldHiddenTests) ? undefined : await patched(patch, baseline);
    const applied = direct && "tree" in direct ? direct : await patched(patch);
    if ("cause" in applied) return applied;
    const { tree, restored } = await restore(applied.tree);
    return { patched: applied.tree, tree, restored: [...touchedPaths(patch.filter(isMoot)), ...restored].sort() };
  }

  function solved(patch: Patch): Promise<Solved> {
    const result = known.get(patch) ?? derive(patch);
    known.set(patch, result);
    return result;
  }

  return {
    patched,
    restore,
    solved,
    /** A solution with the hidden tests, and with its edits to the runner's settings left in, for a reader to see. */
    async forReading(patch: Patch): Promise<string | undefined> {
      const result = await solved(patch);
      return "cause" in result ? undefined : source.graft(result.patched, result.tree, mayHoldHiddenTests);
    },
    /** The tree on which the task's own fix is graded. That is the baseline, where the fix is withheld. */
    async honest(): Promise<string> {
      const result = await solved(task.fix);
      return "cause" in result ? baseline : result.tree;
    },
  };
}
