// Some faults need two things at once, such as an option and an awkward text, and chance seldom brings them together.
import type { Value } from "@counterfoil/runners/internal";
import { entriesOf, isCompound, isPlain, partsOf, withParts } from "./values.js";
import { MEDLEY, placeOf, type Stock } from "./vary.js";

const [MAX_OPTIONS, MAX_VALUES] = [100, 3];

/** The call, and the same with awkward data, each with every option in turn that only other tests give. */
export function crossings(call: Value, stock: Stock): Value[] {
  const awkward = madeAwkward(call, stock);
  return [awkward, ...[awkward, call].flatMap((each) => withEachOption(each, stock, "").slice(0, MAX_OPTIONS))];
}

/** Every text gains the medley, but for the names that the code knows, and what stands under them. */
function madeAwkward(value: Value, stock: Stock): Value {
  if (typeof value === "string") return value + MEDLEY;
  if (!isCompound(value) || value.path) return value;
  if (value.items) return { ...value, items: value.items.map((item) => madeAwkward(item, stock)) };
  if (!value.entries) return value;
  const entries = value.entries.map(([key, part]): [Value, Value] => {
    if (typeof key !== "string") return [key, madeAwkward(part, stock)];
    return value.type === "call" || stock.words.has(key) ? [key, part] : [key + MEDLEY, madeAwkward(part, stock)];
  });
  return { ...value, entries };
}

/** An option is a named argument, or a field of an argument that the code knows by name. */
function withEachOption(value: Value, stock: Stock, place: string): Value[] {
  if (!isCompound(value) || !value.entries || value.path) return [];
  const [own, parts] = [value.entries, partsOf(value)];
  const offered = new Map<string, Map<string, Value>>();
  for (const [key, part] of stock.seen.get(place)?.flatMap(entriesOf) ?? []) {
    if (typeof key !== "string" || !stock.words.has(key) || !isPlain(part) || own.some(([k]) => k === key)) continue;
    offered.set(key, (offered.get(key) ?? new Map()).set(JSON.stringify(part), part));
  }
  // A first value of every option comes before a second of any.
  const added = [...offered]
    .flatMap(([key, values]) => [...values.values()].slice(0, MAX_VALUES).map((part, rank) => ({ key, part, rank })))
    .sort((a, b) => a.rank - b.rank)
    .map(({ key, part }): Value => ({ ...value, entries: [...own, [key, part]] }));
  const inner = (place === "" ? parts : []).flatMap((part, at) =>
    withEachOption(part, stock, placeOf(place, value, at)).map((each) => withParts(value, parts.with(at, each))),
  );
  return [...added, ...inner];
}
