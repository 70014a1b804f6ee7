import { groupBy } from "@counterfoil/core/internal";
import { shippedPath } from "../formats/openspec/changes.js";
import type { Criterion, Spec, Target } from "../model.js";
import { IdScanner, keyOf, type Mention } from "./ids.js";
import { nameKey, namesCited } from "./names.js";
import type { Remark } from "./remarks.js";
import { SpecNames } from "./spec-names.js";

/** One mention of a criterion, and what it can mean. */
export interface Citation {
  written: string;
  line: number;
  /** Empty if no such criterion exists. */
  fits: Target[];
  isAmbiguous: boolean;
  /** The specs that the test says it is about, if it says. */
  named: Spec[] | undefined;
}

/** Tells which criteria a piece of text cites. */
export class Resolver {
  readonly #targets: Map<string, Target[]>;
  readonly #ids: IdScanner;
  readonly #specs: SpecNames;
  readonly hasNames: boolean;
  readonly #hasScenarios: boolean;
  /** A Gherkin tag that is another spec's id cites that criterion, so the scenario's tests are its tests too. */
  readonly #alsoProves = new Map<Criterion, Target[]>();

  constructor(specs: readonly Spec[]) {
    const all = specs.flatMap((spec) => spec.criteria.map((criterion) => ({ spec, criterion })));
    const keyed = (ids: (string | undefined)[], target: Target) =>
      ids.flatMap((id) => (id && keyOf(id)) || []).map((key) => ({ key, ...target }));
    const own = all.flatMap((target) => keyed([target.criterion.id], target));
    const owners = groupBy(own, ({ key }) => key);
    const tags = all.flatMap((target) => keyed(target.criterion.tags ?? [], target));
    const isCiting = ({ key, spec }: (typeof tags)[number]) => spec.format === "gherkin" && owners.has(key);
    for (const { key, criterion } of tags.filter(isCiting)) {
      const cited = owners.get(key) ?? [];
      if (cited.length === 1) this.#alsoProves.set(criterion, [...this.alsoProvedBy(criterion), ...cited]);
    }
    const named = all.flatMap((target) => {
      const key = nameKey(target.criterion.name ?? "");
      // pytest-bdd drops the digits that a name opens with.
      const keys = new Set([key, target.spec.format === "gherkin" ? key.replace(/^\d+/, "") : key]);
      return [...keys].filter(Boolean).map((each) => ({ key: `name ${each}`, ...target }));
    });
    this.#targets = groupBy([...own, ...tags.filter((tag) => !isCiting(tag)), ...named], ({ key }) => key);
    this.#ids = new IdScanner(all.flatMap(({ criterion: { id, tags = [] } }) => [id, ...tags]));
    this.#specs = new SpecNames(specs);
    this.hasNames = named.length > 0;
    this.#hasScenarios = named.some(({ criterion }) => criterion.group !== undefined);
  }

  alsoProvedBy(criterion: Criterion): Target[] {
    return this.#alsoProves.get(criterion) ?? [];
  }

  mentionsId(text: string): boolean {
    return unwrapped(text).some(({ line }) => this.#ids.scan(line, true).length > 0) || /["'`]\d+\.\d+:/.test(text);
  }

  /** `contexts` gives the texts around the remark, nearest first, which may say which spec is meant. */
  citationsIn({ kind, text, line: first }: Omit<Remark, "tests">, contexts: () => string[]): Citation[] {
    return unwrapped(text).flatMap(({ line, offset }) =>
      this.#mentionsIn(line, kind).flatMap((mention): Citation[] => {
        const all = (this.#targets.get(mention.key) ?? []).filter(
          ({ spec }) => !mention.isOneWord || spec.format === "gherkin",
        );
        if (mention.isOneWord && all.length === 0) return [];
        const beside = this.#specs.endingOf(line.slice(0, mention.at));
        if (mention.needsSpec && beside.length === 0) return [];
        const around = [line, text, ...contexts()];
        const named = beside.length > 0 ? beside : this.#firstNamed(around);
        const fits = inGroup(named ? all.filter(({ spec }) => named.includes(spec)) : all, around);
        const isProse = mention.key.startsWith("name ") ? !this.#hasScenarios || all.length > 0 : mention.isTentative;
        if (fits.length === 0 && isProse) return [];
        return [{ written: mention.written, line: first + offset, fits, isAmbiguous: !isOneCriterion(fits), named }];
      }),
    );
  }

  #mentionsIn(line: string, kind: Remark["kind"]): Mention[] {
    const nameFor = (key: string) => this.#targets.get(`name ${key}`)?.[0]?.criterion.name;
    const [ids, names] = [
      this.#ids.scan(line, kind !== "comment"),
      this.hasNames ? namesCited(line, kind, nameFor) : [],
    ];
    return [...ids, ...names.filter(({ key }) => ids.length === 0 || this.#targets.has(key))];
  }

  #firstNamed(texts: string[]): Spec[] | undefined {
    for (const text of texts) {
      const named = this.#specs.namedIn(text);
      if (named) return named;
    }
    return undefined;
  }
}

/** The lines of a text. A list of ids that runs on to the next line is one. */
function unwrapped(text: string): { line: string; offset: number }[] {
  const lines: { line: string; offset: number }[] = [];
  for (const [offset, line] of text.split("\n").entries()) {
    const [last, rest] = [lines.at(-1), line.replace(/^[\s/*#-]+/, "")];
    if (last && /(\d,|:\**)\s*$/.test(last.line) && /^\d+\.\d/.test(rest)) last.line += ` ${rest}`;
    else lines.push({ line, offset });
  }
  return lines;
}

/** Scenarios of one name are told apart by the requirement, rule or feature that the test names. */
function inGroup(targets: Target[], texts: string[]): Target[] {
  if (targets.length < 2) return targets;
  for (const text of texts) {
    const phrases = new Set(text.split(/[\n:/>"'`]|\s-\s/).map(nameKey));
    const named = targets.filter(({ criterion: { group } }) => group && phrases.has(nameKey(group)));
    if (named.length > 0) return named;
  }
  return targets;
}

/** An OpenSpec change repeats the scenarios of a requirement that it rewrites. */
function isOneCriterion([first, ...rest]: Target[]): boolean {
  const identity = ({ spec, criterion }: Target) =>
    JSON.stringify([shippedPath(spec.path), criterion.group, criterion.id]);
  const isRepeat = (one: Target, other: Target) =>
    other.spec.format === "openspec" &&
    identity(other) === identity(one) &&
    (other.spec !== one.spec || other.criterion.text === one.criterion.text);
  return rest.every((other) => first && isRepeat(first, other));
}
