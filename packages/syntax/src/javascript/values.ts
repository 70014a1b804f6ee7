// Functions, as text, that make a value wrong and keep its type. Each leaves a value of another type as it is.
import type { Alteration, Mutation, Step } from "../mutation.js";

const IS_LIST = "Array.isArray(v)";
const otherLetter = (at: string) => `v.slice(0, ${at}) + (v[${at}] === "x" ? "y" : "x") + v.slice(${at} + 1)`;

const ALTERATIONS: Record<Alteration, [applies: string, result: string]> = {
  flip: ['typeof v === "boolean"', "!v"],
  add_one: ['typeof v === "number"', "v + 1 || 1"],
  add_fraction: ['typeof v === "number"', "v + Math.max(0.009, Math.abs(v) / 1e4)"],
  append: ['typeof v === "string"', 'v + "x"'],
  change_first: ['typeof v === "string"', otherLetter("0")],
  change_middle: ['typeof v === "string"', otherLetter("(v.length >> 1)")],
  reverse: [IS_LIST, "v.slice().reverse()"],
  drop_last: [IS_LIST, "v.slice(0, -1)"],
  repeat_last: [IS_LIST, "v.concat(v.length ? v.slice(-1) : [0])"],
  fill: ["v == null", "0"],
  lose: ['Object(v) === v && typeof v.then !== "function"', "undefined"],
};

const ANY_TYPE: Alteration[] = ["flip", "add_one", "append", "repeat_last", "fill", "lose"];

/** For a value whose type is not known. */
export const ALTER_ANY = `(v) => ${ANY_TYPE.map((name) => `${ALTERATIONS[name].join(" ? ")} : `).join("")}v`;

export function alter([step, ...rest]: Step[], alteration: Alteration): string {
  if (!step) return `(v) => ${ALTERATIONS[alteration].join(" ? ")} : v`;
  const key = JSON.stringify(step[1]);
  const copy = step[0] === "index" ? "v.slice()" : "Object.assign(Object.create(Object.getPrototypeOf(v)), v)";
  const applies = step[0] === "index" ? IS_LIST : "Object(v) === v";
  return `(v) => ${applies} && ${key} in v ? Object.assign(${copy}, { ${key}: (${alter(rest, alteration)})(v[${key}]) }) : v`;
}

export const narrowed: Mutation["narrowed"] = (change, conditions) => {
  const holds = conditions.map(([expression = "it_", value]) => `${expression} === ${JSON.stringify(value)}`);
  return `(it_) => ${holds.join(" && ")} ? (${change})(it_) : it_`;
};
