// Functions, as text, that make a value wrong and keep its type. Each leaves a value of another type as it is.
import type { Alteration, Mutation, Step } from "../mutation.js";

const [IS_NUMBER, IS_TEXT] = ['isinstance(v, __import__("numbers").Number)', "type(v) in (str, bytes)"];
const IS_LIST = "type(v) in (list, tuple)";
const letter = (name: string) => `("${name}" if type(v) is str else b"${name}")`;
const otherLetter = (at: string) =>
  `v[:${at}] + (${letter("y")} if v[${at}:${at} + 1] == ${letter("x")} else ${letter("x")}) + v[${at} + 1:]`;

const ALTERATIONS: Record<Alteration, [applies: string, result: string]> = {
  flip: ["type(v) is bool", "not v"],
  add_one: [IS_NUMBER, "v + 1"],
  add_fraction: ["type(v) is float", "v + max(0.009, abs(v) / 1e4)"],
  append: [IS_TEXT, `v + ${letter("x")}`],
  change_first: [IS_TEXT, otherLetter("0")],
  change_middle: [IS_TEXT, otherLetter("len(v) // 2")],
  reverse: [IS_LIST, "v[::-1]"],
  drop_last: ["type(v) in (list, tuple, set, frozenset)", "type(v)([*v][:-1])"],
  repeat_last: ["type(v) is list", "v + (v[-1:] or [0])"],
  fill: ["v is None", "0"],
  lose: ["v is not NotImplemented", "None"],
};

const ANY_TYPE: Alteration[] = ["flip", "add_one", "append", "repeat_last", "fill", "lose"];
const branch = (name: Alteration) => `(${ALTERATIONS[name][1]}) if ${ALTERATIONS[name][0]} else `;

/** For a value whose type is not known. */
export const ALTER_ANY = `lambda v: ${ANY_TYPE.map(branch).join("")}v`;

export function alter([step, ...rest]: Step[], alteration: Alteration): string {
  if (!step) return `lambda v: ${branch(alteration)}v`;
  const [key, inner] = [JSON.stringify(step[1]), `(${alter(rest, alteration)})`];
  if (step[0] === "index") {
    const items = `[*v[:${key}], ${inner}(v[${key}]), *v[${key} + 1:]]`;
    return `lambda v: getattr(v, "_make", type(v))(${items}) if isinstance(v, (list, tuple)) and len(v) > ${key} else v`;
  }
  const [parts, applies] = step[0] === "key" ? ["c", "isinstance(v, dict) and"] : ["vars(c)", ""];
  const has = `${applies} ${key} in ${step[0] === "key" ? "v" : 'getattr(v, "__dict__", ())'}`;
  const update = `lambda c: ${parts}.update({${key}: ${inner}(${parts}[${key}])}) or c`;
  return `lambda v: (${update})(__import__("copy").copy(v)) if ${has} else v`;
}

const WORDS: Record<string, string> = { true: "True", false: "False", null: "None" };

export const narrowed: Mutation["narrowed"] = (change, conditions) => {
  const holds = conditions.map(([expression = "it_", value]) => {
    const json = JSON.stringify(value);
    // The type comes first, since an array's `==` gives no truth value.
    return WORDS[json]
      ? `${expression} is ${WORDS[json]}`
      : `type(${expression}) in (str, int, float) and ${expression} == ${json}`;
  });
  return `lambda it_: (${change})(it_) if ${holds.join(" and ")} else it_`;
};
