import { decodeText } from "@counterfoil/core";
import { findTests, type TestDefinition } from "@counterfoil/syntax";
import type { Source, TestResult } from "@counterfoil/trial";

export interface Defined {
  definition: TestDefinition;
  /** What tells this test from the others that the definition makes: its parameters, or its subtest's name. */
  variant: string;
}

/** Finds the source of a reported test. Each file is read and parsed once. */
export class Definitions {
  readonly #source: Source;
  readonly #texts = new Map<string, Promise<string | undefined>>();
  readonly #tests = new Map<string, Promise<TestDefinition[]>>();

  constructor(source: Source) {
    this.#source = source;
  }

  /** Undefined where the tree has no such file, as when a report gives a class name for one. */
  text(tree: string, path: string): Promise<string | undefined> {
    const read = () =>
      this.#source.read(tree, path).then(
        (bytes) => bytes && decodeText(bytes),
        () => undefined,
      );
    return once(this.#texts, `${tree} ${path}`, read);
  }

  inFile(tree: string, path: string): Promise<TestDefinition[]> {
    return once(this.#tests, `${tree} ${path}`, async () => findTests(path, (await this.text(tree, path)) ?? ""));
  }

  /** More than one where namesakes cannot be told apart. A subtest with no source of its own has its parent's. */
  async of(tree: string, { file, names = [], group }: TestResult): Promise<Defined[]> {
    const definitions = file === undefined || group ? [] : await this.inFile(tree, file);
    return definitionsOf(definitions, names);
  }
}

/** Those of a file's definitions that best fit the names in a report. */
export function definitionsOf(definitions: readonly TestDefinition[], names: readonly string[]): Defined[] {
  for (let depth = names.length; depth > 0; depth--) {
    const fits = definitions.flatMap((definition) => {
      const own = variantOf(definition, names[depth - 1] ?? "");
      if (own === undefined) return [];
      const groups = definition.names.slice(0, -1).filter((name) => names.slice(0, depth - 1).includes(name));
      const score =
        2 * groups.length - (definition.names.length - 1 - groups.length) + (definition.titlePattern ? 0 : 0.5);
      return [{ definition, variant: [own, ...names.slice(depth)].join("\0"), score }];
    });
    const best = Math.max(...fits.map(({ score }) => score));
    if (fits.length > 0) return fits.filter(({ score }) => score === best);
  }
  return [];
}

function once<T>(known: Map<string, T>, key: string, make: () => T): T {
  const value = known.get(key) ?? make();
  known.set(key, value);
  return value;
}

/** The part of a title that the runner filled in. Undefined if the definition cannot have that title. */
function variantOf({ names, titlePattern }: TestDefinition, title: string): string | undefined {
  const name = names.at(-1) ?? "";
  if (title === name || title.startsWith(`${name}[`)) return title.slice(name.length);
  if (!titlePattern?.test(title)) return undefined;
  const capturing = new RegExp(titlePattern.source.replace(/(?<!\\)\.\*/g, "(.*)"), titlePattern.flags);
  return capturing.exec(title)?.slice(1).join("\0");
}
