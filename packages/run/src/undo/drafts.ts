import { rmSync } from "node:fs";
import { join } from "node:path";
import { CounterfoilError, fillDraft, makeDrafts } from "@counterfoil/core/internal";
import { locate, type RawPath } from "./paths.js";

const FOLDER = ".counterfoil-undo";

/** A path to restore, and the file on disk whose owner and extended attributes it is to have. */
export interface Likeness {
  path: RawPath;
  like: RawPath;
}

/** Empty files with the attributes of those that an undo will replace or rename back, all made by one process. */
export class Drafts {
  readonly #folder: string;
  readonly #drafts = new Map<RawPath, { draft: string; failure: string | undefined }>();

  /** Makes them in a folder under `place`, and first clears what a killed undo left there. */
  constructor(place: string, root: string, wanted: readonly Likeness[]) {
    this.#folder = join(place, FOLDER);
    this.clear();
    if (wanted.length === 0) return;
    const failures = makeDrafts(
      wanted.map(({ like }) => locate(root, like)),
      this.#folder,
    );
    for (const [index, { path, like }] of wanted.entries()) {
      const draft = join(this.#folder, `${index}`);
      let failure = failures.get(index);
      try {
        // Copy the attributes now: a file that is to be renamed back will be gone when its step runs.
        if (!failure) fillDraft(draft, locate(root, like), () => {}, { mode: 0o600, mayDropIdleGroup: true });
      } catch (error) {
        failure = error instanceof Error ? error.message : String(error);
      }
      this.#drafts.set(path, { draft, failure });
    }
  }

  has(path: RawPath): boolean {
    return this.#drafts.has(path);
  }

  /** Throws `attributes_not_kept`. */
  require(path: RawPath): string {
    const { draft = "", failure } = this.#drafts.get(path) ?? {};
    if (failure) throw new CounterfoilError("attributes_not_kept", `left as it is: ${failure}`);
    return draft;
  }

  clear(): void {
    rmSync(this.#folder, { recursive: true, force: true });
  }
}
