import { decodeText, memoize } from "@counterfoil/core/internal";
import { type Defined, definitionsOf, findTests, type TestDefinition } from "@counterfoil/syntax/internal";
import type { Source, TestResult } from "@counterfoil/trial";

export type { Defined };

/** Finds the source of a reported test. Each file is read and parsed once. */
export class Definitions {
  readonly #source: Source;
  readonly #texts = memoize((tree: string) =>
    memoize((path: string) =>
      this.#source.read(tree, path).then(
        (bytes) => bytes && decodeText(bytes),
        () => undefined,
      ),
    ),
  );
  readonly #tests = memoize((tree: string) =>
    memoize(async (path: string) => findTests(path, (await this.text(tree, path)) ?? "")),
  );

  constructor(source: Source) {
    this.#source = source;
  }

  /** Undefined where the tree has no such file, as when a report gives a class name for one. */
  text(tree: string, path: string): Promise<string | undefined> {
    return this.#texts(tree)(path);
  }

  inFile(tree: string, path: string): Promise<TestDefinition[]> {
    return this.#tests(tree)(path);
  }

  /** Several, if tests with the same name cannot be told apart. A generated subtest gets its parent's definition. */
  async of(tree: string, { file, names = [], group }: TestResult): Promise<Defined[]> {
    const definitions = file === undefined || group ? [] : await this.inFile(tree, file);
    return definitionsOf(definitions, names);
  }
}
