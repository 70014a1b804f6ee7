// Makes texts that fit a regular expression, or nearly do. It reads what Python's and JavaScript's have in common, loosely.
import type { Dice } from "./dice.js";

const TOKEN =
  /\[\^?(?:\\.|[^\]\\])*\]|\\(?:x\w\w|u\w{4}|0\d\d|[pP]\{\w+\}|.)|\((?:\?(?:<?[=!]|P?<\w+>|\w*:|\w+(?=\))))?|(?:[*+?]|\{\d*,?\d*\})\??|./gsu;
const MEMBER = /(\\(?:x\w\w|u\w{4}|0\d\d|[pP]\{\w+\}|.)|.)(?:-(\\(?:x\w\w|u\w{4}|.)|.))?/gsu;
const CLASSES: Record<string, string> = {
  ...{ d: "0159", w: "aZ1_", s: "  \t\n", D: "a-", W: "-. ", S: "a-1", p: "aé", P: "1-" },
  ...{ n: "\n", r: "\r", t: "\t", f: "\f", v: "\v", b: "", B: "", A: "", Z: "" },
};
const OTHERS = "aZ1 -_./:é";
const MOST_REPEATS = 40;

function characterOf(token: string, dice: Dice): string {
  const [first, letter = ""] = token;
  if (first !== "\\") return token;
  if (token.length > 3 && /[xu0]/.test(letter))
    return String.fromCharCode(Number.parseInt(token.slice(2), letter === "0" ? 8 : 16));
  return dice.pick([...(CLASSES[letter] ?? letter)]) ?? "";
}

function memberOf(token: string, dice: Dice): string {
  const isNegated = token.startsWith("[^");
  if (isNegated && !dice.oneIn(4)) return dice.pick([...OTHERS]) ?? "";
  const [, from = "", to] = dice.pick([...token.slice(isNegated ? 2 : 1, -1).matchAll(MEMBER)]) ?? [];
  if (to === undefined) return characterOf(from, dice);
  const [low = 0, high = 0] = [from, to].map((end) => characterOf(end, dice).codePointAt(0));
  return String.fromCodePoint(dice.pick([low, high, low + dice.below(Math.abs(high - low))]) ?? low).toWellFormed();
}

function repeatsOf(token: string, dice: Dice): number | undefined {
  const [, least, comma, most] = /^\{(\d*)(,?)(\d*)\}/.exec(token) ?? [];
  const low = least === undefined ? { "*": 0, "?": 0, "+": 1 }[token[0] ?? ""] : Number(least);
  if (low === undefined) return undefined;
  const high = token[0] === "?" ? 1 : most ? Number(most) : least !== undefined && !comma ? low : low + 2;
  return Math.min(MOST_REPEATS, dice.pick([low, high, Math.min(high, low + 1)]) ?? low);
}

export function sampleOf(pattern: string, dice: Dice): string {
  const tokens = pattern.match(TOKEN) ?? [];
  let at = 0;
  function group(): string {
    const choices: string[][] = [[]];
    while (at < tokens.length) {
      const [token = "", parts = []] = [tokens[at++], choices.at(-1)];
      const repeats = repeatsOf(token, dice);
      if (token === ")") break;
      if (token === "|") choices.push([]);
      else if (repeats !== undefined) parts.push((parts.pop() ?? "").repeat(repeats).slice(0, 200));
      else if (token[0] === "(") parts.push(group().slice(0, /[=!]$/.test(token) && !dice.oneIn(4) ? 0 : undefined));
      else if (token[0] === "[" && token.length > 2) parts.push(memberOf(token, dice));
      else if (token === ".") parts.push(dice.pick([...OTHERS]) ?? "");
      else if (token !== "^" && token !== "$") parts.push(characterOf(token, dice));
    }
    return dice.pick(choices)?.join("") ?? "";
  }
  return group();
}
