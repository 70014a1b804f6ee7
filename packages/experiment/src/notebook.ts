// Work is kept in the user's cache, under a digest of all that it rests on. It only saves time, so errors are ignored.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { ensureUserFolder, readBounded, sha256Hex, userFolderPath } from "@counterfoil/core/internal";

/** Raise this when the same work would give another result. */
const VERSION = 2;
/** `cache prune` tends this folder. */
const FOLDER = "results";
const MAX_BYTES = 24 * 2 ** 20;
const SAVE_EVERY_MS = 5000;

export class Notebook {
  readonly #name: string;
  /** Each value as JSON, the latest used last. */
  readonly #entries: Map<string, string>;
  #savedAt = Date.now();
  #isChanged = false;

  constructor(project: string, isFresh: boolean) {
    this.#name = `mutants-${sha256Hex(`${VERSION} ${project}`)}`;
    this.#entries = new Map(isFresh ? [] : this.#read());
  }

  get<T>(key: unknown): T | undefined {
    const name = nameOf(key);
    const text = this.#entries.get(name);
    if (text === undefined) return undefined;
    this.#entries.delete(name);
    this.#entries.set(name, text);
    return JSON.parse(text);
  }

  set(key: unknown, value: unknown): void {
    this.#entries.set(nameOf(key), JSON.stringify(value));
    this.#isChanged = true;
    // A check may be killed.
    if (Date.now() - this.#savedAt > SAVE_EVERY_MS) this.save();
  }

  /** What is kept under this key, or else what `make` gives. That is kept if `isFinal` says so. */
  async remember<T>(key: unknown, make: () => Promise<T>, isFinal: (value: T) => boolean): Promise<T> {
    const known = this.get<T>(key);
    if (known !== undefined) return known;
    const value = await make();
    if (isFinal(value)) this.set(key, value);
    return value;
  }

  save(): void {
    if (!this.#isChanged) return;
    const all = Array.from(this.#entries, ([name, text]) => `${name}${text}`).join("\n");
    const text = all.length > MAX_BYTES ? all.slice(all.indexOf("\n", all.length - MAX_BYTES) + 1) : all;
    [this.#savedAt, this.#isChanged] = [Date.now(), false];
    try {
      writeFileSync(join(ensureUserFolder("cache", FOLDER), this.#name), `${sha256Hex(text)}\n${text}`);
    } catch {
      // The next check does the work again.
    }
  }

  /** A file that is half written fails its digest. */
  #read(): [string, string][] {
    try {
      const [digest, ...lines] = String(readBounded(userFolderPath("cache", FOLDER, this.#name), 4 * MAX_BYTES)).split(
        "\n",
      );
      return digest === sha256Hex(lines.join("\n"))
        ? lines.map((line) => [line.slice(0, NAME_LENGTH), line.slice(NAME_LENGTH)])
        : [];
    } catch {
      return [];
    }
  }
}

const NAME_LENGTH = 32;
const nameOf = (key: unknown) => sha256Hex(JSON.stringify(key)).slice(0, NAME_LENGTH);
