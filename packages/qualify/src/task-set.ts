import { join } from "node:path";
import { removeFolder } from "@counterfoil/core/internal";
import type { Confinement } from "@counterfoil/exec";
import type { RepositoryTask } from "@counterfoil/receipts/internal";
import { throwIfInterrupted } from "./attempts.js";
import { conditionsOf, type RunOptions, scratchFolder } from "./conditions.js";
import { MAX_BYTES, type Pin, readPinned } from "./corpus/files.js";
import { findTask, openCorpus, readTask } from "./corpus/open.js";
import { type Standing, standings } from "./corpus/standing.js";
import { type Grade, gradeOn, invalidTask } from "./grade.js";
import type { Conditions, Rig, Task } from "./model.js";
import { cloneOf, secretsOf } from "./repository/origin.js";
import { hiding } from "./repository/out-of-sight.js";
import { createPool } from "./repository/pool.js";
import { type Portable, portableOf } from "./repository/portable.js";
import { aliasOf, type Provenance, provenanceOf } from "./repository/provenance.js";
import { withRig } from "./rigs.js";

export interface TaskSetOptions extends RunOptions {
  /** How many runs of the tests may overlap, however many tasks are open. Default: any number. */
  runs?: number;
  /** No test will run, so no environment is built. */
  withoutPackages?: boolean;
  /** Lets the tasks of one project reuse workspaces and build caches. */
  share?: boolean;
  /** A receipts folder, whose qualifications count too, and a key's file. No solution sees either. */
  protect?: { receipts: string; key?: string };
}

export interface TaskFacts extends Pick<Task, "id" | "inputs" | "prompt"> {
  /** The name by which an agent knows it, which does not lead to the fix. */
  alias: string;
  standing(): Standing;
  /** Absent for a CodeVetter task. */
  repository?: {
    manifest: RepositoryTask;
    provenance(): Promise<Provenance>;
    /** One of the files that the manifest pins. */
    bytesOf(pin: Pin | null): Buffer;
  };
}

export interface OpenTask extends TaskFacts, Pick<Rig, "checkout" | "editsIn"> {
  grade(patch: string | Uint8Array): Promise<Grade>;
  /** The sandbox for an agent, which hides the corpus, the clone, the receipts and all other attempts. */
  confinement(): Promise<Confinement>;
  /** Readies a repository task for grading on another machine. Throws `not_a_repository_task`. */
  portable(): Promise<Portable>;
}

/** A corpus that is listed once, for work on many of its tasks. A task that is at fault throws `invalid_task`. */
export interface TaskSet {
  ids: string[];
  /** A private folder that lasts as long as the set, and that no solution sees. */
  scratch: string;
  read(id: string): TaskFacts;
  open<T>(id: string, work: (task: OpenTask) => Promise<T>): Promise<T>;
}

/** Calls `work` with the tasks of a corpus, and removes every workspace afterwards. */
export async function withTasks<T>(options: TaskSetOptions, work: (tasks: TaskSet) => Promise<T>): Promise<T> {
  const { root, signal, protect, withoutPackages } = options;
  const corpus = blamingTask(() => openCorpus(root));
  const listings = new Map(corpus.tasks.map((listing) => [listing.id, listing]));
  const usual = conditionsOf(options, protect);
  const [pool, scratch, standingOf] = [createPool(), scratchFolder({}), standings(root, protect?.receipts)];
  const conditions: Conditions = {
    ...{ ...usual, scratch, withoutPackages, secrets: [...usual.secrets, scratch] },
    ...(options.runs !== undefined && { inTurn: takingTurns(options.runs) }),
    ...(options.share && { share: pool.share }),
  };
  const read = (id: string) => blamingTask(() => readTask(root, listings.get(id) ?? findTask(corpus, id)));
  const facts = (task: Task) => factsOf(task, conditions, () => standingOf(task, listings.get(task.id)));
  const opened = (task: Task, rig: Rig): OpenTask => ({
    ...facts(task),
    checkout: (folder) => rig.checkout(folder),
    editsIn: (folder) => rig.editsIn(folder),
    grade: (patch) => gradeOn(task, rig, patch),
    async confinement() {
      const secrets = task.format === "repository" ? await secretsOf(task.manifest, conditions) : conditions.secrets;
      return hiding(conditions.confine, secrets);
    },
    portable: () => portableOf(task, rig, conditions),
  });
  try {
    return await work({
      ids: [...listings.keys()],
      scratch,
      read: (id) => facts(read(id)),
      async open(id, use) {
        throwIfInterrupted(signal);
        const task = read(id);
        return withRig(task, conditions, (rig) => use(opened(task, rig))).catch((error: unknown) =>
          Promise.reject(invalidTask(error)),
        );
      },
    });
  } finally {
    await pool.close().finally(() => removeFolder(scratch));
  }
}

function takingTurns(most: number): NonNullable<Conditions["inTurn"]> {
  const waiting: (() => void)[] = [];
  let free = most;
  return async (run) => {
    if (free-- <= 0) await new Promise<void>((start) => waiting.push(start));
    try {
      return await run();
    } finally {
      free++;
      waiting.shift()?.();
    }
  };
}

function blamingTask<T>(read: () => T): T {
  try {
    return read();
  } catch (error) {
    throw invalidTask(error);
  }
}

function factsOf(task: Task, conditions: Conditions, standing: () => Standing): TaskFacts {
  const { id, inputs, prompt } = task;
  if (task.format !== "repository") return { id, alias: id, inputs, prompt, standing };
  const { manifest } = task;
  const folder = join(conditions.root, "tasks", id);
  const repository = {
    manifest,
    provenance: () => provenanceOf(manifest, cloneOf(manifest, conditions)),
    bytesOf: (pin: Pin | null) => (pin ? blamingTask(() => readPinned(folder, pin, MAX_BYTES.large)) : Buffer.alloc(0)),
  };
  return { id, alias: aliasOf(manifest), inputs, prompt, standing, repository };
}
