// The product's code in one tree: what may be mutated, as text and as bytes.
import { isUtf8 } from "node:buffer";
import { dirname, join } from "node:path/posix";
import { isOwnCode, type Woven } from "@counterfoil/mutate/internal";
import { languageOf, parseSource, type SourceFile } from "@counterfoil/syntax";
import type { Source } from "@counterfoil/trial";

/** Texts by path, which replace or join a tree's files. */
export type Texts = Readonly<Record<string, string>>;

export function textsOf(woven: Iterable<readonly [path: string, woven: Pick<Woven, "text" | "besides">]>): Texts {
  const entries = [...woven].flatMap(([path, { text, besides }]) => [
    [path, text],
    ...Object.entries(besides).map(([name, its]) => [join(dirname(path), name), its]),
  ]);
  return Object.fromEntries(entries);
}

export class ProductCode {
  readonly source: Source;
  readonly tree: string;
  readonly isTest: (path: string) => boolean;
  readonly #parsed: Map<string, Promise<SourceFile | undefined>>;
  readonly #encodings = new Map<string, { mark: string; encoding: "utf8" | "latin1" }>();
  #versions: Promise<Map<string, string>> | undefined;

  /** `parsed` are files of this tree that the caller has at hand. */
  constructor(source: Source, tree: string, isTest: (path: string) => boolean, parsed: readonly SourceFile[]) {
    this.source = source;
    this.tree = tree;
    this.isTest = isTest;
    // The caller's text may have lost the bytes that are not UTF-8.
    const whole = parsed.filter(({ text }) => !text.includes("\ufffd"));
    this.#parsed = new Map(whole.map((file) => [file.path, Promise.resolve(file)]));
  }

  /** Git's id for the content of each file in the tree. */
  versions(): Promise<Map<string, string>> {
    this.#versions ??= this.source.versions(this.tree);
    return this.#versions;
  }

  /** Whether mutants may be planted in a file, as far as its name tells. */
  holds(path: string): boolean {
    return !path.startsWith("../") && languageOf(path) !== undefined && !this.isTest(path) && isOwnCode(path);
  }

  /** Any bytes that are not UTF-8 are read one for one, so that they can be written back as they were. */
  async text(path: string, tree = this.tree): Promise<string> {
    const bytes = (await this.source.read(tree, path)) ?? Buffer.alloc(0);
    const encoding = isUtf8(bytes) ? "utf8" : "latin1";
    const text = bytes.toString(encoding);
    const mark = text.startsWith("\ufeff") ? "\ufeff" : "";
    if (tree === this.tree) this.#encodings.set(path, { mark, encoding });
    return text.slice(mark.length);
  }

  /** Undefined for a file that was generated, or cannot be parsed. A syntax tree is large, so few are `kept`. */
  parse(path: string, { isKept = true } = {}): Promise<SourceFile | undefined> {
    const read = (text: string) => (isOwnCode(path, text) ? parseSource(path, text) : undefined);
    const file = this.#parsed.get(path) ?? this.text(path).then(read);
    if (isKept) this.#parsed.set(path, file);
    return file;
  }

  async bytesOf(texts: Texts): Promise<Record<string, Buffer>> {
    const files: Record<string, Buffer> = {};
    for (const [path, text] of Object.entries(texts)) {
      if (!this.#encodings.has(path)) await this.text(path);
      const { mark = "", encoding } = this.#encodings.get(path) ?? {};
      files[path] = Buffer.from(mark + text, encoding);
    }
    return files;
  }
}
