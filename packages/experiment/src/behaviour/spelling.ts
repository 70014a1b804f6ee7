// Values and calls as their language writes them.
import type { Value } from "@counterfoil/runners/internal";
import { parametersOf } from "@counterfoil/syntax/internal";
import type { Target } from "./targets.js";
import { entriesOf, isCompound } from "./values.js";

export const isPython = ({ file }: Target) => file.language === "python";

const PYTHON_WORDS: Record<string, string> = { null: "None", true: "True", false: "False" };

const hex = (character: string, digits: number) => character.charCodeAt(0).toString(16).padStart(digits, "0");
/** Characters that do not show, or that join their neighbour, are written as escapes. */
const quote = (text: string) =>
  JSON.stringify(text).replace(/(?![\u{10000}-\u{10ffff} ])[\p{C}\p{M}\p{Z}]/gu, (each) => `\\u${hex(each, 4)}`);

export function spell(value: Value | undefined, python: boolean): string {
  if (typeof value === "string") return quote(value);
  if (!isCompound(value)) return (python && PYTHON_WORDS[`${value}`]) || `${value}`;
  const { type, name = "object", text = "", items = [] } = value;
  const list = items.map((item) => spell(item, python)).join(", ");
  const pairs = (pair: (key: Value, part: string) => string) =>
    entriesOf(value)
      .map(([key, part]) => pair(key, spell(part, python)))
      .join(", ");
  const keyOf = (key: Value) =>
    python || !/^[a-z_$][\w$]*$/i.test(`${key}`) ? spell(key, python) : key === "__proto__" ? '["__proto__"]' : key;
  switch (type) {
    case "atom":
      return text;
    case "float":
      return /^-?\d+$/.test(text) ? `${text}.0` : /\d/.test(text) ? text : `float("${text}")`;
    case "bytes":
      return python
        ? `b"${text.replace(/[^ !#-[\]-~]/g, (each) => `\\x${hex(each, 2)}`)}"`
        : `Buffer.from(${quote(text)}, "latin1")`;
    case "list":
    case "iterator":
      return `[${list}]`;
    case "tuple":
      return `(${list}${items.length === 1 ? "," : ""})`;
    case "set":
      return python ? (list ? `{${list}}` : "set()") : `new Set([${list}])`;
    case "map":
      return `new Map([${pairs((key, part) => `[${spell(key, python)}, ${part}]`)}])`;
    case "dict": {
      const inside = pairs((key, part) => `${keyOf(key)}: ${part}`);
      return python || !inside ? `{${inside}}` : `{ ${inside} }`;
    }
    case "cut":
      return "…";
    default:
      return /^(<.*>|[\w.]+\(.*\))$/s.test(text) ? text : `<${name}${text ? ` ${text}` : ""}>`;
  }
}

/** `spellArgument` may put a name in place of a value. */
export function spellCall(
  target: Target,
  call: Value,
  spellArgument = (value: Value, _key: Value) => spell(value, isPython(target)),
): string {
  const { node, calls, name } = target;
  const [self, role, names] = [calls.selfOf(node), calls.roleOf(node), name.split(".")];
  const own = entriesOf(call).find(([key]) => key === self);
  const given = entriesOf(call)
    .filter((entry) => entry !== own)
    .map(([key, value]) => `${typeof key === "string" ? `${key}=` : ""}${spellArgument(value, key)}`)
    .join(", ");
  if (role === "constructor") return `${isPython(target) ? "" : "new "}${names.at(-2)}(${given})`;
  const receiver = role === "static" ? `${names.at(-2)}.` : own ? `${spellArgument(own[1], own[0])}.` : "";
  return `${receiver}${names.at(-1)}${role === "property" ? "" : `(${given})`}`;
}

/** A facet of an argument, such as `:0.total`, by its parameter's name. */
export function spellFacet({ node, calls, file }: Target, facet: string): string {
  const [, key = "", fields] = /^:([^.]*)(.*)/s.exec(facet) ?? [];
  const self = calls.selfOf(node);
  const names = parametersOf(node).filter((name) => name !== "cls");
  const name =
    key === `${self}`
      ? file.language === "python"
        ? "self"
        : "this"
      : /^\d+$/.test(key)
        ? names[Number(key) - Number(self === 0)]
        : key;
  return `${name ?? `argument ${Number(key) + 1}`}${fields}`;
}
