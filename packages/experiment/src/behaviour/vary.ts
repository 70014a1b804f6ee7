// Makes an input from another by one small change, which keeps its types and its shape.
import type { Compound, Value } from "@counterfoil/runners/internal";
import type { Dice } from "./dice.js";
import type { Hints } from "./hints.js";
import { sampleOf } from "./patterns.js";
import { entriesOf, isCompound, isPlain, partsOf, withParts } from "./values.js";

export interface Stock {
  dice: Dice;
  hints: Hints;
  /** What the tests gave at each place of a call, by `placeOf`. */
  seen: Map<string, Value[]>;
  /** The parameters that have defaults. */
  options: [Value, Value][];
  /** The words of the code. */
  words: ReadonlySet<string>;
}

const MARKS = [
  ..." -_.,:;/\\'\"\n\t#?&=%+*@$!()[]{}<>|~^0aAé",
  "\r\n",
  "  ",
  "ß",
  "İ",
  "中",
  "😀",
  "e\u0301",
  "%20",
  "..",
  "00",
];
const BOUNDARIES = [
  0, 1, -1, 2, 3, 7, 10, 11, 12, 13, 24, 59, 60, 99, 100, 101, 255, 256, 999, 1000, 1001, 1024, 999_999, 1e6,
];
/** All that code may escape, split on or count wrongly, at once. Shrinking then finds the part that matters. */
export const MEDLEY = "😀é a+%&<'.,/";
const [LONGEST_TEXT, LONGEST_FILLING] = [600, 2048];

/** The items of a list share one place. */
export const placeOf = (outer: string, value: Compound, at: number) =>
  `${outer}/${JSON.stringify(value.entries?.[at]?.[0]) ?? ""}`;

export function placesIn(value: Value, place = ""): [string, Value][] {
  const inner = isCompound(value)
    ? partsOf(value).flatMap((part, at) => placesIn(part, placeOf(place, value, at)))
    : [];
  return [[place, value], ...inner];
}

function variedNumber(value: number, isWhole: boolean, { dice, hints }: Stock): number {
  const step = isWhole ? 1 : (dice.pick([1, 0.5, 0.1, 0.05, 0.005, 0.001]) ?? 1);
  const landmark = dice.pick(dice.oneIn(2) && hints.numbers.length > 0 ? hints.numbers : BOUNDARIES) ?? 0;
  const near = [landmark, landmark, landmark + step, landmark - step, value + step, value - step];
  const far = [
    -value,
    value * 2,
    value / 2,
    value * 10,
    value * landmark,
    value + landmark,
    landmark ** 2 - step,
    dice.below(130),
  ];
  const made = dice.pick(dice.oneIn(3) ? far : near) ?? 0;
  return Math.abs(made) > 1e15 ? value : (isWhole ? Math.round(made) : Number(made.toPrecision(12))) + 0;
}

function variedText(text: string, place: string, stock: Stock): string {
  const { dice, hints, seen } = stock;
  const tokens: string[] = (dice.oneIn(3) ? [...text] : text.match(/\p{L}+|\d+|./gsu)) ?? [];
  const at = dice.below(tokens.length);
  const token = tokens[at] ?? "";
  const edge = dice.pick([0, at, at, tokens.length]) ?? 0;
  const other = dice.pick(seen.get(place)?.filter((each) => typeof each === "string") ?? []) ?? text;
  const pattern = dice.pick(hints.patterns);
  const sample = pattern && sampleOf(pattern, dice);
  const hinted = dice.pick(hints.texts);
  const word =
    dice.pick(
      [hinted, hinted, sample, sample, dice.pick([...(hinted ?? "")]), dice.pick([...other])]
        .filter(Boolean)
        .concat(dice.pick(MARKS), dice.pick(MARKS)),
    ) ?? "";
  const spliced = (from: number, count: number, ...added: string[]) => tokens.toSpliced(from, count, ...added).join("");
  const ways = [
    () => spliced(edge, 0, word),
    () => spliced(edge, 0, word),
    () => spliced(edge, 0, word, word),
    () => spliced(at, 1, word),
    () => spliced(at, 1, word),
    () => spliced(at, 1 + dice.below(2)),
    () => spliced(at, 0, ...tokens.slice(at, at + 1 + dice.below(2))),
    () =>
      spliced(
        at,
        1,
        /^\d{1,9}$/.test(token) ? `${Math.abs(variedNumber(Number(token), true, stock))}` : token.toUpperCase(),
      ),
    () => dice.pick([text.toUpperCase(), text.toLowerCase(), "", text + word + text, word + text + word]),
    () => (dice.oneIn(2) ? tokens.slice(0, at) : tokens.slice(at)).join(""),
    () => spliced(edge, tokens.length, other.slice(dice.below(other.length))),
    () => sample ?? word,
  ];
  // A number in the code may be a length, so the text ends or gets awkward just there.
  const length = dice.oneIn(12) ? (dice.pick(hints.numbers) ?? 0) : 0;
  if (Number.isInteger(length) && length > 1 && length <= LONGEST_FILLING)
    return dice.oneIn(2) ? "a".repeat(length - 1) + MEDLEY : text.padEnd(length, "a").slice(0, length).toWellFormed();
  const made = dice.pick(ways)?.() ?? text;
  return made.length > Math.max(LONGEST_TEXT, text.length + 20) ? text : made.toWellFormed();
}

function variedItems(items: Value[], place: string, { dice, seen }: Stock): Value[] {
  const at = dice.below(items.length);
  const known = seen.get(`${place}/`)?.filter(isPlain) ?? [];
  const picked = dice.pick(dice.oneIn(2) && items.length > 0 ? items : known);
  const extra = picked === undefined ? [] : [picked];
  const ways = [[], items.slice(0, 1), items.toSpliced(at, 1), items.toReversed(), [...items, ...items].slice(0, 40)];
  return (dice.oneIn(2) ? items.toSpliced(dice.below(items.length + 1), 0, ...extra) : dice.pick(ways)) ?? items;
}

/** Adds an argument or a field that other calls have, or that the code reads, or drops one that others lack. */
function variedEntries(value: Compound, place: string, stock: Stock): Compound {
  const { dice, seen, hints, options, words } = stock;
  const [own, others] = [entriesOf(value), seen.get(place)?.filter((each) => Object(each).type === value.type) ?? []];
  const isOptional = (key: Value) =>
    others.map(entriesOf).some((other) => !other.some(([k]) => k === key)) ||
    (value.type === "call" && options.some(([k]) => k === key));
  const datum = dice.pick(own.filter(([key]) => value.type !== "call" && isOptional(key) && !words.has(`${key}`)));
  if (datum && dice.oneIn(2)) {
    const key = vary(datum[0], stock, "?");
    return own.some(([k]) => k === key)
      ? value
      : { ...value, entries: own.map((each) => (each === datum ? [key, each[1]] : each)) };
  }
  // An argument that goes by its place can only come or go at the end.
  const places = own.filter(([key]) => typeof key === "number").length;
  const fits = (key: Value, at: number) => value.type !== "call" || typeof key !== "number" || key === at;
  const dropped = dice.pick(own.filter(([key]) => isOptional(key) && fits(key, places - 1) && key !== "this"));
  if (dropped && dice.oneIn(3)) return { ...value, entries: own.filter((entry) => entry !== dropped) };
  const isOptions = value.type === "dict" && place.split("/").length === 2 && own.every(([key]) => isOptional(key));
  const field = isOptions ? dice.pick(hints.fields) : undefined;
  const hinted = field && (dice.pick(seen.get(`${place}/${JSON.stringify(field)}`) ?? []) ?? dice.oneIn(2));
  if (field && hinted !== undefined && isPlain(hinted) && !own.some(([k]) => k === field) && !dice.oneIn(3))
    return { ...value, entries: [...own, [field, hinted]] };
  const offered: [Value, Value][] = [
    ...entriesOf(dice.pick(others)),
    ...(value.type === "call"
      ? options
          .filter(([, usual]) => usual !== null)
          .map(([key, usual]): [Value, Value] => [key, vary(usual, stock, "?")])
      : []),
  ];
  const added = dice.pick(
    offered.filter(([key, part]) => isPlain(part) && fits(key, places) && !own.some(([k]) => k === key)),
  );
  return added ? { ...value, entries: [...own, added] } : value;
}

export function vary(value: Value, stock: Stock, place = ""): Value {
  const { dice, seen } = stock;
  if (isCompound(value) && value.path) return value;
  const other = dice.pick(seen.get(place) ?? []);
  if (place && other !== undefined && isPlain(other) && (value === null || dice.oneIn(8))) return other;
  if (typeof value === "boolean") return !value;
  if (typeof value === "string") return variedText(value, place, stock);
  if (typeof value === "number")
    return variedNumber(
      value,
      !seen.get(place)?.some((each) => typeof each === "number" && !Number.isInteger(each)),
      stock,
    );
  if (value === null) return value;
  const { type, text = "", items } = value;
  if (type === "float") return { type, text: `${variedNumber(Number(text) || 0, false, stock)}` };
  if (type === "bytes") return { type, text: variedText(text, place, stock).replace(/[^\0-\xff]/gu, "\xff") };
  if (type === "atom") {
    const number = text.startsWith("/") ? undefined : dice.pick([...text.matchAll(/\d+/g)]);
    if (!number) return other !== undefined && isPlain(other) ? other : value;
    const digits = `${Math.abs(variedNumber(Number(number[0].slice(0, 15)), true, stock))}`;
    const padded = text.startsWith("new Date") ? digits.padStart(number[0].length, "0") : digits;
    const made = text.slice(0, number.index) + padded + text.slice(number.index + number[0].length);
    return made.startsWith('new Date("') && Number.isNaN(Date.parse(made.slice(10, -2))) ? value : { type, text: made };
  }
  const parts = partsOf(value);
  const at = dice.pick([...parts.keys()].filter((each) => !Object(parts[each]).path));
  if (at === undefined || dice.oneIn(type === "call" ? 5 : items ? 3 : 2)) {
    if (!items) return variedEntries(value, place, stock);
    // A tuple, or a list of mixed types, is a record unless the tests give it several lengths.
    const isMixed = type === "tuple" || new Set(items.map((item) => typeof item)).size > 1;
    const isRecord = isMixed && !seen.get(place)?.some((each) => partsOf(each).length !== items.length);
    return isRecord ? value : { ...value, items: variedItems(items, place, stock) };
  }
  return withParts(value, parts.with(at, vary(parts[at] ?? null, stock, placeOf(place, value, at))));
}

/** Inputs that are a little simpler, in one place each. */
export function simpler(value: Value, seen: Stock["seen"], place = ""): Value[] {
  if (typeof value === "string") return shorter([...value]).map((each) => each.join(""));
  if (typeof value === "number")
    return [1, 2, 10, Math.trunc(value), Math.trunc(value / 2), Math.trunc(value / 10)].filter(
      (each) => each !== 0 && `${each}`.length < `${value}`.length,
    );
  if (!isCompound(value) || value.path) return [];
  const [parts, others] = [partsOf(value), seen.get(place) ?? []];
  const inner = parts.flatMap((part, at) =>
    simpler(part, seen, placeOf(place, value, at)).map((each) => withParts(value, parts.with(at, each))),
  );
  const isLast = (key: Value) => typeof key !== "number" || !entriesOf(value).some(([k]) => k === key + 1);
  const fewer = entriesOf(value)
    .filter(
      ([key]) => key !== "this" && isLast(key) && others.some((other) => !entriesOf(other).some(([k]) => k === key)),
    )
    .map((entry) => ({ ...value, entries: value.entries?.filter((each) => each !== entry) }));
  const isList = value.type !== "tuple" && value.items && new Set(parts.map((part) => typeof part)).size === 1;
  return [...fewer, ...(isList ? shorter(parts).map((items) => ({ ...value, items })) : []), ...inner];
}

/** The list without one stretch, long stretches first. It is never emptied, since an empty input says the least. */
function shorter<T>(list: T[]): T[][] {
  const made: T[][] = [];
  for (
    let size = Math.ceil(list.length / 2);
    size >= 1 && list.length > 1 && made.length < 120;
    size = size > 3 ? Math.ceil(size / 2) : size - 1
  )
    for (let at = 0; at < list.length; at += size > 3 ? Math.ceil(size / 2) : 1) made.push(list.toSpliced(at, size));
  return made;
}
