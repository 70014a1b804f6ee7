// A task as an export carries it: with its hidden tests, and without its fix.
import { join } from "node:path";
import { CounterfoilError, type Finding } from "@counterfoil/core";
import { Git } from "@counterfoil/exec";
import type { RepositoryTask } from "@counterfoil/receipts/internal";
import type { Tree } from "@counterfoil/runners";
import { jsonText, MAX_BYTES, readPinned } from "../corpus/files.js";
import { manifestPath } from "../corpus/open.js";
import type { Conditions, Rig, Task } from "../model.js";
import { objectsOf } from "./borrowing.js";
import { environmentFor, setupAfterInstall } from "./lock-files.js";
import { basesFolder } from "./origin.js";
import { setupFindings, standAlone, storeBases } from "./pack.js";
import { writeFiles } from "./workplace.js";

export interface Portable {
  manifest: RepositoryTask;
  /** The project's folder in its repository; empty for the top. */
  prefix: string;
  base: Tree;
  /** The shell lines that install the packages in a checkout, and that then prepare it. */
  install: string | undefined;
  setup: string | null;
  /** What it may lack on another machine. */
  findings: Finding[];
  /** The files of a corpus that holds this task alone. `clone` is for a grader that has one, with packages. */
  corpus(source: "packed" | "clone"): Map<string, Buffer>;
  /** Adds the base's git objects to a corpus. */
  storeBase(root: string): Promise<void>;
  /** Writes the project's files at the base. */
  writeBase(folder: string): Promise<void>;
}

/** A command that names a program by its place on this machine would not find it in an image. */
const movable = ([program = "", ...rest]: readonly string[]) => [
  /^\/.*\/(python3?|node|pytest|go|cargo)[\d.]*$/.exec(program)?.[1] ?? program,
  ...rest,
];

export async function portableOf(task: Task, rig: Rig, { root, signal }: Conditions): Promise<Portable> {
  const manifest = await rig.manifest?.();
  if (task.format !== "repository" || !manifest || !rig.project)
    throw new CounterfoilError("not_a_repository_task", `${task.id} is a CodeVetter task`);
  const { source, base } = rig.project;
  const git = new Git(source.dir, { signal });
  const { prefix } = await objectsOf(git);
  const { inline_tests, environment } = { ...manifest.extensions, ...(await standAlone(source.dir, manifest, signal)) };
  const installed = environment ?? (manifest.setup === null ? await environmentFor(source, base, null) : undefined);
  const setup = setupAfterInstall(manifest.setup, installed);
  const { fix_commit: _, ...rest } = manifest;
  return {
    ...{ manifest, prefix, setup, install: installed?.install, base: await source.files(base) },
    findings: installed ? [] : setupFindings(source.dir, [manifest]),
    corpus(from) {
      const extensions = {
        ...{ inline_tests, withheld_fix: task.fixPaths },
        ...(from === "packed" && { packed: { folder: prefix }, environment: installed }),
      };
      const copy = { ...rest, command: movable(manifest.command), setup, repository: ".", controls: [], extensions };
      const pins = [manifest.prompt, manifest.hidden_tests ?? []].flat();
      const folder = join("tasks", task.id);
      return new Map([
        [".gitattributes", Buffer.from("* -text\n")],
        [manifestPath(task.id), Buffer.from(jsonText(copy))],
        ...pins.map((pin) => [join(folder, pin.path), readPinned(join(root, folder), pin, MAX_BYTES.large)] as const),
      ]);
    },
    storeBase: async (target) => void (await storeBases(git, basesFolder(target, manifest), [manifest])),
    writeBase: (folder) => writeFiles(source, base, folder),
  };
}
