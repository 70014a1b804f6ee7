// What a setup command wrote is kept as a layer, so that it runs once for each tree.
import { mkdtempSync } from "node:fs";
import { join } from "node:path";
import { removeFolder } from "@counterfoil/core/internal";
import type { Ended } from "../launch.js";

/** A check has four trees. Each layer may hold a whole install. */
const MAX_IDLE = 4;

interface Made {
  folder: string;
  ended: Promise<Ended>;
  users: number;
}

export class Setups {
  readonly #scratch: string;
  readonly #made = new Map<string, Made>();

  constructor(scratch: string) {
    this.#scratch = scratch;
  }

  has(key: string): boolean {
    return this.#made.has(key);
  }

  /** `run` gets the folder for its writes. The layer stays until `release` is called, and some time after. */
  take(key: string, run: (folder: string) => Promise<Ended>): { ended: Promise<Ended>; release(): void } {
    const made = this.#made.get(key) ?? this.#make(run);
    this.#made.delete(key);
    this.#made.set(key, made);
    made.users++;
    for (const [old, { folder }] of [...this.#made].filter(([, { users }]) => users === 0).slice(0, -MAX_IDLE)) {
      this.#made.delete(old);
      removeFolder(folder);
    }
    return { ended: made.ended, release: () => void made.users-- };
  }

  #make(run: (folder: string) => Promise<Ended>): Made {
    const folder = mkdtempSync(join(this.#scratch, "setup-"));
    return { folder, ended: run(folder), users: 0 };
  }
}
