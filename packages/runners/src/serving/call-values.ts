// Describes, copies and makes the values of call-protocol.ts.
import { types } from "node:util";
import type { Compound, Value } from "./call-protocol.js";

export type Realm = typeof globalThis;

const [MAX_PARTS, MAX_TEXT, MAX_DEPTH, MAX_COPIES] = [60, 4000, 6, 300];
/** A copy would lack its private fields, whether the language or a compiler keeps them. */
const HAS_HIDDEN_STATE = /\[native code\]|\.#\w|_{1,2}(classPrivate|private[A-Z]|class_private)/;

/** An object may show its state only through such a method. */
const CONVERTS = /^(as|to)(Text|JSON|Json|Object|Array)$/;

const isObject = (value: unknown): value is object => typeof value === "object" && value !== null;
const isPlain = (value: object) =>
  Object.getPrototypeOf(Object.getPrototypeOf(value) ?? {}) === null || Object.getPrototypeOf(value) === null;
const ownOf = (value: object) =>
  Object.keys(value).flatMap((key): [string, unknown][] => {
    const held = Object.getOwnPropertyDescriptor(value, key);
    return held && "value" in held ? [[key, held.value]] : [];
  });

function* prototypesOf(value: object): Generator<object> {
  for (let each = Object.getPrototypeOf(value); each && Object.getPrototypeOf(each); each = Object.getPrototypeOf(each))
    yield each;
}

export const classesOf = (value: unknown): string[] =>
  isObject(value) ? Array.from(prototypesOf(value), (each) => `${each.constructor?.name}`) : [typeof value];

function atomOf(value: unknown): string | undefined {
  if (value === undefined || typeof value === "number") return `${value}`;
  if (typeof value === "bigint") return `${value}n`;
  if (types.isRegExp(value)) return `${value}`;
  if (types.isDate(value)) return `new Date(${JSON.stringify(value) === "null" ? "NaN" : JSON.stringify(value)})`;
  return undefined;
}

function gettersOf(value: object): [string, unknown][] {
  return [...prototypesOf(value)]
    .flatMap((each) => Object.entries(Object.getOwnPropertyDescriptors(each)))
    .flatMap(([key, { get, value: method }]): [string, unknown][] => {
      try {
        if (CONVERTS.test(key) && method.length === 0) return [[`${key}()`, method.call(value)]];
        return get && !key.startsWith("_") ? [[key, get.call(value)]] : [];
      } catch {
        return [];
      }
    });
}

/** `mayUse` lets it drain iterators and read getters, which is for copies and results. */
export function described(whole: unknown, mayUse: boolean, room = mayUse ? 600 : 300): Value {
  const open = new Set<unknown>();
  function visit(value: unknown, depth: number): Value {
    if (value === null || typeof value === "boolean" || Number.isFinite(value)) return value as Value;
    if (typeof value === "string")
      return value.length > MAX_TEXT
        ? { type: "object", name: "String", text: `${value.length} ${value.slice(0, MAX_TEXT)}` }
        : value;
    const atom = atomOf(value);
    if (atom) return { type: "atom", text: atom };
    if (!isObject(value)) return { type: "object", name: typeof value };
    if (depth > MAX_DEPTH || room <= 0 || open.has(value)) return { type: "cut" };
    open.add(value);
    try {
      return compound(value, depth);
    } catch {
      return { type: "cut" };
    } finally {
      open.delete(value);
    }
  }
  function compound(value: object, depth: number): Compound {
    const inner = (part: unknown) => (room-- > 0 ? visit(part, depth + 1) : ({ type: "cut" } as const));
    const items = (parts: unknown[]) => parts.slice(0, MAX_PARTS).map(inner);
    const entries = (parts: [unknown, unknown][]) =>
      parts.slice(0, MAX_PARTS).map(([key, part]): [Value, Value] => [visit(key, depth + 1), inner(part)]);
    const [name = "Object"] = classesOf(value);
    const unlessLong = (size: number, made: Compound): Compound =>
      size > MAX_PARTS ? { ...made, type: "object", name, text: `${size} parts` } : made;
    if (Buffer.isBuffer(value))
      return unlessLong(value.length / 16, { type: "bytes", text: value.toString("latin1", 0, MAX_TEXT) });
    if (Array.isArray(value))
      return unlessLong(value.length, { type: "list", items: items(Array.from(value.slice(0, MAX_PARTS))) });
    if (types.isSet(value)) return unlessLong(value.size, { type: "set", items: items([...value]) });
    if (types.isMap(value)) return unlessLong(value.size, { type: "map", entries: entries([...value]) });
    if (mayUse && depth === 0 && Symbol.iterator in value && "next" in value) {
      const parts: unknown[] = [];
      for (const part of value as Iterable<unknown>) if (parts.push(part) === MAX_PARTS) break;
      return { type: "iterator", items: items(parts) };
    }
    const own = ownOf(value);
    // An argument must be whole to be made again. In a result, a symbol or a hidden key is no difference.
    if (isPlain(value) && (mayUse || own.length === Reflect.ownKeys(value).length))
      return unlessLong(own.length, { type: "dict", entries: entries(own) });
    const parts = [...own.filter(([key]) => !key.startsWith("_")), ...(mayUse && depth < 2 ? gettersOf(value) : [])];
    const prints = [...prototypesOf(value)].some((each) => Object.hasOwn(each, "toString"));
    return { type: "object", name, entries: entries(parts), ...(prints && { text: `${value}`.slice(0, MAX_TEXT) }) };
  }
  return visit(whole, 0);
}

/** What cannot be copied faithfully is shared. */
export function copy<T>(whole: T, realm: Realm): T {
  const copies = new Map<unknown, object>();
  function visit(value: unknown): unknown {
    if (!isObject(value) || copies.has(value) || copies.size > MAX_COPIES) return copies.get(value) ?? value;
    if (types.isDate(value)) return new realm.Date(value.getTime());
    if (Buffer.isBuffer(value)) return Buffer.from(value);
    const [isList, isSet, isMap] = [Array.isArray(value), types.isSet(value), types.isMap(value)];
    const isShared = (each: object) => HAS_HIDDEN_STATE.test(`${each.constructor}`);
    if (types.isProxy(value) || (!isList && !isSet && !isMap && [...prototypesOf(value)].some(isShared))) return value;
    const made = Object.setPrototypeOf(
      isList ? [] : isSet ? new Set() : isMap ? new Map() : {},
      Object.getPrototypeOf(value),
    );
    copies.set(value, made);
    if (types.isSet(value)) for (const part of value) Set.prototype.add.call(made, visit(part));
    if (types.isMap(value)) for (const [key, part] of value) Map.prototype.set.call(made, key, visit(part));
    for (const key of Reflect.ownKeys(value)) {
      const held = Object.getOwnPropertyDescriptor(value, key) ?? {};
      Object.defineProperty(made, key, "value" in held ? { ...held, value: visit(held.value) } : held);
    }
    return made;
  }
  return visit(whole) as T;
}

function partAt(value: unknown, at: number): unknown {
  if (Array.isArray(value)) return value[at];
  return types.isSet(value) || types.isMap(value) ? [...value.values()][at] : ownOf(Object(value))[at]?.[1];
}

/** `live` gives the anchor's arguments, for the parts that have a path. */
export function make(value: Value, live: () => unknown[], realm: Realm): unknown {
  if (!isObject(value)) return value;
  const { type, path, text = "", items = [], entries = [] } = value;
  if (path) return path.reduce<unknown>(partAt, live());
  const parts = items.map((part) => make(part, live, realm));
  const pairs = entries.map((pair) => pair.map((part) => make(part, live, realm)) as [string, unknown]);
  if (type === "atom") return new realm.Function(`return ${text}`)();
  if (type === "bytes") return Buffer.from(text, "latin1");
  if (type === "list") return realm.Array.from(parts);
  return type === "set"
    ? new realm.Set(parts)
    : type === "map"
      ? new realm.Map(pairs)
      : realm.Object.fromEntries(pairs);
}
