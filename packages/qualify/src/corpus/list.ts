import { inParallel } from "@counterfoil/core/internal";
import type { RunOptions } from "../conditions.js";
import { invalidTask } from "../grade.js";
import { refusalFindings } from "../model.js";
import { cloneOf } from "../repository/origin.js";
import { aliasOf, provenanceOf } from "../repository/provenance.js";
import { type Corpus, openCorpus, readTask } from "./open.js";
import { type Standing, standings } from "./standing.js";

export interface ListOptions extends Pick<RunOptions, "root" | "dir"> {
  /** A receipts folder whose qualifications count beside the corpus's own. Default: `receipts`. */
  receipts?: string;
}

export interface ListedTask extends Omit<Standing, "state"> {
  task_id: string;
  /** `invalid`: its files are wrong, as `detail` says. */
  state: Standing["state"] | "invalid";
  /** The rest are for a task that was made from a repository. `alias` is the name that an agent is told. */
  title?: string;
  alias?: string;
  repository?: string;
  date?: string;
  /** Absent for a task of an earlier release that has not been edited since. */
  prompt_rewritten?: boolean;
  packed?: boolean;
}

/** Where each task of a corpus stands. No test is run. */
export async function listTasks(options: ListOptions): Promise<ListedTask[]> {
  const { root, receipts = "receipts" } = options;
  const standingOf = standings(root, receipts);
  let corpus: Corpus;
  try {
    corpus = openCorpus(root);
  } catch (error) {
    throw invalidTask(error);
  }
  return inParallel(corpus.tasks, 4, async (listing): Promise<ListedTask> => {
    try {
      const task = readTask(root, listing);
      const standing = { task_id: task.id, ...standingOf(task, listing) };
      if (task.format !== "repository") return standing;
      const { manifest } = task;
      const { prompt_rewritten, packed } = manifest.extensions ?? {};
      const { repository, date } = await provenanceOf(manifest, cloneOf(manifest, options));
      return {
        ...standing,
        title: manifest.title,
        alias: aliasOf(manifest),
        repository,
        date,
        prompt_rewritten,
        packed: packed !== undefined,
      };
    } catch (error) {
      const [{ path, message } = { message: "" }] = refusalFindings(error);
      return { task_id: listing.id, state: "invalid", detail: `${path}: ${message}`, warnings: [] };
    }
  });
}
