import { mkdtempSync } from "node:fs";
import { join } from "node:path";
import { CounterfoilError } from "@counterfoil/core";
import { canCopyUp, canOverlay, sandboxKind } from "@counterfoil/exec/internal";
import type { Environment } from "../trees/git.js";
import type { Store } from "../trees/store.js";
import { keepBuilds, pruneWorkspaces } from "./build-caches.js";
import { CopiedWorkspace } from "./copied.js";
import { type Disk, type Origin, pathOf, statsOf } from "./disk.js";
import { Grounds } from "./grounds.js";
import { Mirror } from "./mirror.js";
import { OverlaidWorkspace } from "./overlaid.js";
import { Setups } from "./setups.js";
import type { Workspace } from "./workspace.js";

const MAX_TRIES = 3;

export interface Loan {
  tree: string;
  setup?: string;
  env: Environment;
}

export interface Lent {
  workspace: Workspace;
  /** Whether the workspace still holds what the setup command made. */
  isSetUp: boolean;
  /** Whether the user has edited a file that a run here could see. */
  hasShifted(): Promise<boolean>;
  giveBack(): void;
}

/** The workspaces of one project. An idle one is reused, since only the files that differ need writing. */
export class WorkspacePool {
  readonly grounds: Grounds;
  readonly setups: Setups;
  readonly scratch: string;
  readonly #store: Store;
  readonly #origin: Origin;
  readonly #all: Workspace[] = [];
  readonly #idle = new Map<Workspace, string>();
  #bottom: string | undefined;
  #hasBuilt = false;

  constructor(scratch: string, store: Store, origin: Origin) {
    this.grounds = new Grounds(store, origin);
    this.setups = new Setups(scratch);
    this.scratch = scratch;
    this.#store = store;
    this.#origin = origin;
  }

  /** Loans that overlap get separate workspaces. */
  async borrow({ tree, setup, env }: Loan): Promise<Lent> {
    const [ground, kind] = await Promise.all([this.grounds.current(), sandboxKind()]);
    const idle = [...this.#idle];
    const workspace =
      (idle.find(([, held]) => held === tree) ?? idle.at(-1))?.[0] ?? this.#create(kind, ground.disk, env);
    this.#idle.delete(workspace);
    const pinned = new Set(ground.pinned);
    return {
      workspace,
      isSetUp: await workspace.checkout(tree, { ...ground, pinned }, setup),
      hasShifted: () => this.grounds.hasShifted(ground, pinned),
      giveBack: () => {
        if (keepBuilds(join(workspace.folder, "caches"))) this.#hasBuilt = true;
        this.#idle.set(workspace, tree);
      },
    };
  }

  /** Calls `work` again if the user edited the project meanwhile. Throws `source_changed` if that keeps happening. */
  async use<T>(loan: Loan, work: (lent: Lent) => Promise<T>): Promise<T> {
    for (let tries = 0; tries < MAX_TRIES; tries++) {
      const lent = await this.borrow(loan);
      const result = await work(lent);
      lent.giveBack();
      if (!(await lent.hasShifted())) return result;
    }
    throw new CounterfoilError(
      "source_changed",
      "files kept being added to the project while its tests ran; try again",
    );
  }

  close(): void {
    if (this.#hasBuilt) pruneWorkspaces();
  }

  #create(kind: string, disk: Disk, { VIRTUAL_ENV }: Environment): Workspace {
    const place = [join(this.scratch, `${this.#all.length}`), this.#store, this.#origin] as const;
    const workspace =
      kind === "overlay"
        ? new OverlaidWorkspace(...place, this.#bottomFor(disk))
        : new CopiedWorkspace(...place, kind !== "none", VIRTUAL_ENV);
    this.#all.push(workspace);
    return workspace;
  }

  /** An overlay would hide a mount below the folder, and could not write in a folder of another user or group. */
  #bottomFor({ root, folders, ignored }: Disk): string {
    if (this.#bottom) return this.#bottom;
    const isOurs = (name: string) => {
      const stats = statsOf(pathOf(root, name));
      return !stats?.isDirectory() || canCopyUp(stats);
    };
    const holdsScratch = this.scratch.startsWith(`${root}/`);
    if (canOverlay(root) && !holdsScratch && [...folders, ...ignored].every(isOurs)) this.#bottom = root;
    else {
      const mirror = new Mirror(mkdtempSync(join(this.scratch, "bottom-")));
      mirror.update([root], { treat: (name) => (/^\.git$|(^|\/)counterfoil-trial-/.test(name) ? undefined : "copy") });
      this.#bottom = mirror.folder;
    }
    return this.#bottom;
  }
}
