// Where a language has no declared types, the values that a function was seen to return decide its mutants.
import { type Alteration, quoted, type SourceFile, type Step } from "@counterfoil/syntax";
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
