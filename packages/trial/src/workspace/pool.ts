import { dirname, join } from "node:path";
import type { Store } from "../trees/store.js";
import { removeInParallel } from "./remove-in-parallel.js";
import { MANY_FILES, type Origin, Workspace } from "./workspace.js";

/** The workspaces of one project. An idle one is reused, since only the files that differ need writing. */
export class WorkspacePool {
  readonly #create: () => Workspace;
  readonly #idle: Workspace[] = [];

  constructor(scratch: string, store: Store, origin: Origin) {
    let count = 0;
    this.#create = () => new Workspace(join(scratch, `${count++}`), store, origin);
  }

  /** Calls `work` with a workspace that holds `tree`. Calls that overlap get separate workspaces. */
  async use<T>(tree: string, work: (workspace: Workspace) => Promise<T>): Promise<T> {
    const workspace = await this.#checkedOut(tree);
    workspace.untouchedTree = undefined;
    const result = await work(workspace);
    this.#idle.push(workspace);
    return result;
  }

  async prepare(tree: string): Promise<void> {
    this.#idle.push(await this.#checkedOut(tree));
  }

  /** Keeps or removes the large workspaces. The small ones go with the scratch folder. */
  async close(): Promise<void> {
    for (const workspace of this.#idle) {
      const isBig = workspace.entries.length >= MANY_FILES;
      if (isBig && !workspace.keepForLater()) await removeInParallel(dirname(workspace.root));
    }
  }

  async #checkedOut(tree: string): Promise<Workspace> {
    const workspace = this.#idle.pop() ?? this.#create();
    await workspace.checkout(tree);
    return workspace;
  }
}
