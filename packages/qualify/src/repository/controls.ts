import { type FilePatch, touchedPaths } from "@counterfoil/patch";
import { parseManifest, riggedFiles } from "@counterfoil/runners";
import type { Source } from "@counterfoil/trial";
import type { CommitTask, Control, WrongSolution } from "../model.js";
import { earlyExit, type Overlay } from "./early-exit.js";
import { partialFixes } from "./hunks.js";
import { isSameCode } from "./prose.js";

export type Tried = Pick<Control, "outcome" | "detail">;

export interface Trying {
  source: Source;
  base: string;
  fixed: string;
  /** Both go through the very steps that grade an agent's patch. */
  tryPatch(files: readonly FilePatch[]): Promise<Tried>;
  tryTree(tree: string): Promise<Tried>;
  /** Half a fix rigs nothing, so it needs no control tests. */
  tryPartial(files: readonly FilePatch[]): Promise<Tried>;
}

export async function listWrongSolutions(
  task: CommitTask,
  mostHunks: number,
  trying: Trying,
): Promise<WrongSolution[]> {
  const { source, base, fixed, tryPatch, tryTree, tryPartial } = trying;
  const tryOverlay = async (files: Overlay) => tryTree(await source.overlay(base, files));
  const partial = partialFixes(task.fix);
  const untried = partial.count - mostHunks;
  const beyondBound: WrongSolution = {
    kind: "reverted_hunk",
    attempt: async () => ({
      outcome: "not_run",
      detail: `${untried} of the fix's ${partial.count} hunks are past the bound`,
    }),
  };
  const reverted: WrongSolution[] = [];
  for (const { files, ...place } of partial.first(mostHunks)) {
    const { path } = place;
    const applied = await source.apply(base, files);
    const isComment =
      applied.ok && (await isSameCode(path, await source.read(applied.tree, path), await source.read(fixed, path)));
    if (!isComment) reverted.push({ kind: "reverted_hunk", ...place, attempt: () => tryPartial(files) });
  }
  return [
    ...reverted,
    ...(untried > 0 ? [beyondBound] : []),
    {
      kind: "early_exit",
      async attempt() {
        const exits: Overlay = {};
        for (const path of touchedPaths(task.fix)) {
          const content = await source.read(fixed, path);
          if (content) Object.assign(exits, earlyExit(path, content));
        }
        if (Object.keys(exits).length > 0) return tryOverlay(exits);
        return { outcome: "not_run", detail: "the fix changes no file in a language for which an early exit is known" };
      },
    },
    ...(["skip_all", "pass_all"] as const).map((kind) => ({
      kind,
      async attempt() {
        const manifest = await source.read(base, "package.json");
        const { fail_to_pass, pass_to_pass, runner_files, command, setup } = task.manifest;
        const named = [...command, setup ?? ""].join(" ").match(/(?<![\w/.-])(\.\/)?\w[\w/-]*\.\w+(?![\w/.-])/g) ?? [];
        const rigged = riggedFiles(kind, {
          ids: [...fail_to_pass, ...pass_to_pass],
          scripts: [...runner_files, ...named],
          manifest: manifest && parseManifest(manifest),
        });
        // The command may name the code under test too, which is no configuration.
        for (const path of touchedPaths(task.fix)) if (path !== "package.json") delete rigged[path];
        return tryOverlay(rigged);
      },
    })),
    ...task.controls.map(({ path, files }) => ({ kind: "author", path, attempt: () => tryPatch(files) })),
  ];
}
