// Values as the runners describe them: which can be made anew, and which count as the same.
import type { CallResult, Compound, Value } from "@counterfoil/runners/internal";

export const isCompound = (value: Value | undefined): value is Compound => typeof value === "object" && value !== null;

export const entriesOf = (value: Value | undefined): [Value, Value][] => (isCompound(value) && value.entries) || [];

export const partsOf = (value: Value): Value[] =>
  (isCompound(value) && value.items) || entriesOf(value).map(([, part]) => part);

export function withParts(value: Compound, parts: Value[]): Compound {
  const { entries } = value;
  return entries
    ? { ...value, entries: entries.map(([key], at) => [key, parts[at] ?? null]) }
    : { ...value, items: parts };
}

const isOpaque = (value: Value): boolean =>
  isCompound(value) &&
  (/^(object|cut|anything|iterator)$/.test(value.type) || entriesOf(value).some(([key]) => !isPlain(key)));

/** Whether it can be made from its description alone. */
export const isPlain = (value: Value): boolean => !isOpaque(value) && partsOf(value).every(isPlain);

/** A recorded call as an input. What cannot be made anew is taken from the test that made the call. */
export function asInput(value: Value, path: number[] = []): Value {
  if (!isCompound(value) || isPlain(value)) return value;
  if (isOpaque(value)) return { type: "object", name: value.name, text: value.text?.slice(0, 80), path };
  return withParts(
    value,
    partsOf(value).map((part, at) => asInput(part, [...path, at])),
  );
}

export const sizeOf = (value: Value) => JSON.stringify(value).length;

const numberOf = (value: Value) =>
  typeof value === "number" ? value : isCompound(value) && value.type === "float" ? Number(value.text) : Number.NaN;
const isDefined = ([, value]: [Value, Value]) =>
  !(isCompound(value) && value.type === "atom" && value.text === "undefined");

function haveSameMembers<T>(ones: T[], others: T[], isSame: (one: T, other: T) => boolean): boolean {
  return ones.length === others.length && ones.every((one) => others.some((other) => isSame(one, other)));
}

/** An object may gain or lose fields and change its class, and sums may be rounded in another order. */
export function isSame(one: Value, other: Value): boolean {
  const [a, b] = [numberOf(one), numberOf(other)];
  if (Number.isInteger(a) && Number.isInteger(b) && Math.abs(a) < 2 ** 53) return a === b;
  if (Number.isFinite(a) && Number.isFinite(b))
    return Math.abs(a - b) <= 1e-9 * Math.max(Math.abs(a), Math.abs(b), 1e-3);
  if ([one, other].some((each) => isCompound(each) && each.type === "cut")) return true;
  if (!isCompound(one) || !isCompound(other)) return one === other;
  if (one.type !== other.type) return false;
  if (one.text !== undefined && other.text !== undefined && one.text !== other.text) return false;
  const [items, others] = [one.items ?? [], other.items ?? []];
  if (one.type === "set") return haveSameMembers(items, others, isSame);
  if (one.items && other.items)
    return items.length === others.length && items.every((item, at) => isSame(item, others[at] ?? null));
  const [ours, theirs] = [entriesOf(one), entriesOf(other)];
  if (one.type === "object") return ours.every(([key, part]) => theirs.every(([k, p]) => k !== key || isSame(part, p)));
  return haveSameMembers(
    ours.filter(isDefined),
    theirs.filter(isDefined),
    (x, y) => isSame(x[0], y[0]) && isSame(x[1], y[1]),
  );
}

/** The parts that are judged one by one, so that a field which holds the time does not hide its neighbours. */
export type Facets = Map<string, Value>;

export const RESULT = "result";

/** An argument's facets start with its key, and a field's name follows a dot. */
export function facetsOf({ returned, after }: Pick<CallResult, "returned" | "after">): Facets {
  const facets: Facets = new Map();
  const add = (name: string, value: Value) => {
    const fields = isCompound(value) && value.type === "object" && !value.items ? entriesOf(value) : [];
    facets.set(name, fields.length > 0 && isCompound(value) ? { ...value, entries: [] } : value);
    for (const [key, part] of fields) add(`${name}.${key}`, part);
  };
  if (returned !== undefined) add(RESULT, returned);
  for (const [key, value] of entriesOf(after)) add(`:${key}`, value);
  return facets;
}

export const differingFacets = (one: Facets, other: Facets): string[] =>
  [...one].filter(([name, value]) => other.has(name) && !isSame(value, other.get(name) ?? null)).map(([name]) => name);
