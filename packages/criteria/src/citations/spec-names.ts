// How a test says which spec it means.
import { groupBy } from "@counterfoil/core/internal";
import type { Spec } from "../model.js";
import { nameKey } from "./names.js";

const USUAL_FILE = /^(spec|requirements|bugfix|readme|index|acceptance[-_]criteria)\.md$/i;
const LABELLED = /\b(feature|spec|change|capability)\**\s*[:：=(]\s*\**["'`]?([^,;()"'`*\n]+)/gi;
const PATH = /[\w.-]+(?:\/[\w.-]+)+|[\w.-]+\.(?:md|feature)\b/g;

/** The name that a spec goes by: its folder's or, for a file with a name of its own, that. */
export function nameOfSpec(path: string): string {
  const [file = "", folder] = path.split("/").reverse();
  return USUAL_FILE.test(file) && folder ? folder : file.replace(/(\.product-spec)?\.\w+$/, "");
}

export class SpecNames {
  readonly #specs: readonly Spec[];
  readonly #byName: Map<string, { spec: Spec }[]>;
  readonly #known = new Map<string, Spec[] | undefined>();

  constructor(specs: readonly Spec[]) {
    this.#specs = specs;
    const names = specs.flatMap((spec) => {
      const name = nameOfSpec(spec.path);
      const change = /(?:^|\/)changes\/([^/]+)\//.exec(spec.path)?.slice(1) ?? [];
      // Spec Kit's `001-login` also goes by `001` and by `login`.
      const parts = /^([\d-]+)-(.+)/.exec(name)?.slice(1) ?? [];
      return [...new Set([name, ...parts, ...change].map(nameKey))].map((key) => ({ key, spec }));
    });
    this.#byName = groupBy(names, ({ key }) => key);
  }

  /** The specs that go by the word with which this text ends, as in `checkout#` before `FR-001`. */
  endingOf(text: string): Spec[] {
    return this.#called(/([\w.-]+)[\s#/:"',]{1,4}$/.exec(text)?.[1] ?? "");
  }

  /** The specs that a text names, after a label or as a path. Undefined if it names none, even one that is gone. */
  namedIn(text: string): Spec[] | undefined {
    // Every citation in a file asks about all the file's comments.
    if (!this.#known.has(text)) this.#known.set(text, this.#read(text));
    return this.#known.get(text);
  }

  #read(text: string): Spec[] | undefined {
    const labels = [...text.matchAll(LABELLED)].map(({ 2: rest = "" }) => rest.trim());
    const byLabel = labels.flatMap((rest) => [...this.#called(rest), ...this.#called(rest.split(/[\s:]/)[0] ?? "")]);
    const paths = [...text.matchAll(PATH)].map(([path]) => path.replace(/^\.\/|\.$/g, ""));
    const byPath = paths.flatMap((path) => {
      const exact = this.#specs.filter((spec) => `/${spec.path}`.endsWith(`/${path}`));
      if (exact.length > 0) return USUAL_FILE.test(path) ? [] : exact;
      return this.#called(/(?:^|\/)specs\/([^/]+)/.exec(path)?.[1] ?? "");
    });
    const named = [...new Set([...byLabel, ...byPath])];
    // `Feature: some-name, Property 1` is how Kiro names a spec, so the test is not about any other.
    const namesAnother =
      /\bFeature:\s*[a-z\d]+(-[a-z\d]+)+\s*[,*]/.test(text) ||
      paths.some((path) => /(^|\/)specs\/[^/]+\/\w+\.md$/.test(path));
    return named.length > 0 || namesAnother ? named : undefined;
  }

  #called(name: string): Spec[] {
    return (this.#byName.get(nameKey(name)) ?? []).map(({ spec }) => spec);
  }
}
