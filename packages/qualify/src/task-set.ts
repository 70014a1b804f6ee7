import { join } from "node:path";
import { CounterfoilError, type Finding } from "@counterfoil/core";
import { Git } from "@counterfoil/exec";
import type { RepositoryTask } from "@counterfoil/receipts";
import type { Source } from "@counterfoil/trial";
import { throwIfInterrupted } from "./attempts.js";
import { conditionsOf, type RunOptions } from "./conditions.js";
import { jsonText, MAX_BYTES, readPinned, writeWhole } from "./corpus/files.js";
import { changedInputs, soundReceiptAt } from "./corpus/kept.js";
import { findTask, keptReceiptPath, manifestPath, openCorpus, readTask } from "./corpus/open.js";
import { type Grade, gradeOn, invalidTask } from "./grade.js";
import type { CommitTask, Conditions, Rig, Task } from "./model.js";
import { basesFolder, cloneOf } from "./repository/origin.js";
import { setupFindings, storeBases } from "./repository/pack.js";
import { createPool } from "./repository/pool.js";
import { withRig } from "./rigs.js";

export interface TaskSetOptions extends RunOptions {
  /** The real path of a folder in which to make all temporary ones. Default: `TMPDIR`. */
  scratch?: string;
  /** Lets the tasks of one project reuse workspaces and build caches. */
  share?: boolean;
  /** A receipts folder and a key's file, which confined tests must not write and read. */
  protect?: { receipts: string; key?: string };
}

export interface TaskFacts extends Pick<Task, "id" | "inputs" | "prompt"> {
  /** Whether the corpus keeps a receipt that qualifies it as it now is. */
  qualified(): boolean;
  /** Absent for a CodeVetter task. `clone` is where its project was, and may be gone. */
  repository?: { manifest: RepositoryTask; clone: string; fix(): Buffer; hiddenTests(): Buffer };
}

export interface OpenTask extends TaskFacts, Pick<Rig, "checkout" | "editsIn" | "project"> {
  grade(patch: string | Uint8Array): Promise<Grade>;
  /** Writes a repository task, packed, as a corpus of its own. Returns what it may lack there. */
  copyTo(root: string): Promise<Finding[]>;
}

/** A corpus that is listed once, for work on many of its tasks. A task that is at fault throws `invalid_task`. */
export interface TaskSet {
  ids: string[];
  read(id: string): TaskFacts;
  open<T>(id: string, work: (task: OpenTask) => Promise<T>): Promise<T>;
}

/** Calls `work` with the tasks of a corpus, and removes every workspace afterwards. */
export async function withTasks<T>(options: TaskSetOptions, work: (tasks: TaskSet) => Promise<T>): Promise<T> {
  const { root, scratch, signal } = options;
  const corpus = blamingTask(() => openCorpus(root));
  const listings = new Map(corpus.tasks.map((listing) => [listing.id, listing]));
  const pool = createPool();
  const conditions = {
    ...conditionsOf(options, options.protect),
    scratch,
    ...(options.share && { share: pool.share }),
  };
  const read = (id: string) => blamingTask(() => readTask(root, listings.get(id) ?? findTask(corpus, id)));
  try {
    return await work({
      ids: [...listings.keys()],
      read: (id) => factsOf(read(id), conditions, listings.get(id)?.entry?.qualification?.path),
      async open(id, use) {
        throwIfInterrupted(signal);
        const task = read(id);
        return withRig(task, conditions, (rig) =>
          use({
            ...factsOf(task, conditions, listings.get(id)?.entry?.qualification?.path),
            project: rig.project,
            checkout: (folder) => rig.checkout(folder),
            editsIn: (folder) => rig.editsIn(folder),
            grade: (patch) => gradeOn(task, rig, patch),
            copyTo(target) {
              if (task.format === "repository" && rig.project)
                return copyTask(task, rig.project.source, conditions, target);
              throw new CounterfoilError("not_a_repository_task", `${id} is a CodeVetter task`);
            },
          }),
        ).catch((error: unknown) => Promise.reject(invalidTask(error)));
      },
    });
  } finally {
    await pool.close();
  }
}

function blamingTask<T>(read: () => T): T {
  try {
    return read();
  } catch (error) {
    throw invalidTask(error);
  }
}

function factsOf(task: Task, conditions: Conditions, kept = keptReceiptPath(task.id)): TaskFacts {
  const { root } = conditions;
  const { id, inputs, prompt } = task;
  const qualified = () => {
    const receipt = soundReceiptAt(join(root, kept));
    return receipt?.qualified === true && changedInputs(receipt, task).length === 0;
  };
  if (task.format !== "repository") return { id, inputs, prompt, qualified };
  const { manifest } = task;
  const bytesOf = (pin: RepositoryTask["hidden_tests"]) =>
    pin ? blamingTask(() => readPinned(join(root, "tasks", id), pin, MAX_BYTES.large)) : Buffer.alloc(0);
  const patches = { fix: () => bytesOf(manifest.fix), hiddenTests: () => bytesOf(manifest.hidden_tests) };
  return { id, inputs, prompt, qualified, repository: { manifest, clone: cloneOf(manifest, conditions), ...patches } };
}

async function copyTask({ id, manifest }: CommitTask, source: Source, { root, signal }: Conditions, target: string) {
  for (const pin of [manifest.prompt, manifest.fix, manifest.hidden_tests]) {
    if (pin) writeWhole(join(target, "tasks", id, pin.path), readPinned(join(root, "tasks", id), pin, MAX_BYTES.large));
  }
  writeWhole(join(target, ".gitattributes"), "* -text\n");
  const folder = await storeBases(new Git(source.dir, { signal }), basesFolder(target, manifest), [manifest]);
  const extensions = { ...manifest.extensions, packed: { folder } };
  writeWhole(join(target, manifestPath(id)), jsonText({ ...manifest, repository: ".", controls: [], extensions }));
  return setupFindings(source.dir, [manifest]);
}
