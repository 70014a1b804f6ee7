// Where a language has no declared types, the values that a function was seen to return decide its mutants.
import {
  type Alteration,
  givenAt,
  quoted,
  type Simple,
  type SourceFile,
  type Step,
} from "@counterfoil/syntax/internal";
import { editOf, type Mutant } from "./mutant.js";
import { mutantOf } from "./plan.js";

/** One part of a value that a run has seen: the way to it, and its type. */
export type Shape = [path: Step[], type: string];

/** `sequence` is a list that differs from its reverse, and `word` a text too short to have a middle. */
const ALTERATIONS: Record<string, Alteration[]> = {
  truth: ["flip"],
  integer: ["add_one"],
  fraction: ["add_one", "add_fraction"],
  word: ["append"],
  text: ["append", "change_first", "change_middle"],
  empty: ["repeat_last"],
  list: ["repeat_last", "drop_last"],
  sequence: ["repeat_last", "drop_last", "reverse"],
  set: ["drop_last"],
  null: ["fill"],
  other: ["lose"],
};

const EFFECTS: Record<Alteration, string> = {
  flip: "is the opposite",
  add_one: "is 1 more",
  add_fraction: "is a fraction more",
  append: "gains a letter",
  change_first: "has another first letter",
  change_middle: "has another letter in the middle",
  reverse: "is in reverse order",
  drop_last: "loses its last item",
  repeat_last: "gains an item",
  fill: "is 0",
  lose: "is lost",
};

/** The text of the function that a mutant passes a value through, if that is what it does. */
export const changeOf = (mutant: Mutant): string | undefined => editOf.get(mutant)?.change;

/** In place of a mutant that changes any value: one for each way in which each of these parts can be wrong. */
export function valueMutants(file: SourceFile, mutant: Mutant, shapes: readonly Shape[]): Mutant[] {
  const node = editOf.get(mutant)?.node;
  const { alter, altered } = file.mutation;
  if (!node || !alter || !altered) return [mutant];
  const all = shapes.flatMap(([path, type]) => (ALTERATIONS[type] ?? []).map((alteration) => ({ path, alteration })));
  const changes = new Map(all.map((each) => [alter(each.path, each.alteration), each]));
  return Array.from(changes, ([change, { path, alteration }]) => {
    const way = path.map(([kind, key]) => (kind === "attribute" ? `.${key}` : `[${JSON.stringify(key)}]`)).join("");
    const description = `${way && `${quoted(way)} of `}the result ${quoted(node.text)} ${EFFECTS[alteration]}`;
    return mutantOf(file, { node, kind: "return_value", replacement: altered(change, node), description, change });
  });
}

/** The arguments of one call, and then its result. An empty list stands for a value that is not simple. */
export type Call = (Simple | [])[];

/** A mutant that changes a result, made to do so only in one call that was seen. */
export function narrowMutant(file: SourceFile, mutant: Mutant, call: Call): Mutant | undefined {
  const { node, change } = editOf.get(mutant) ?? {};
  const { narrowed, altered } = file.mutation;
  const known = call.flatMap((value, at) => (Array.isArray(value) ? [] : { value, at }));
  if (!node || !change || !narrowed || !altered || known.length === 0) return undefined;
  const names = givenAt(node);
  const by = (nameOf: (at: number) => string | undefined) =>
    narrowed(
      change,
      known.map(({ value, at }) => [names[at] && nameOf(at), value]),
    );
  const when = known.map(
    ({ value, at }) => `${names[at] ? quoted(names[at]) : "it"} is ${quoted(JSON.stringify(value))}`,
  );
  return mutantOf(file, {
    node,
    kind: "return_value",
    replacement: altered(
      by((at) => names[at]),
      node,
    ),
    description: `${mutant.description} where ${when.join(" and ")}`,
    change: by((at) => `given[${at}]`),
  });
}
