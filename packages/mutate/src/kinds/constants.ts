import { type Edit, literalOf, type SyntaxNode } from "@counterfoil/syntax/internal";
import type { Planter } from "../mutant.js";

const FLIPPED: Record<string, string> = { true: "false", false: "true", True: "False", False: "True" };
const QUOTED = /^([a-z]*#*(?:"""|'''|["'`]))(.*?)((?:"""|'''|["'`])#*)$/is;
/** Escapes and format placeholders, which must stay for the code to build, or else a word. */
const TEXT_PART =
  /\\(?:[uN]\{[^}]*\}|[xuU][\da-fA-F]+|\d+|.)|\$?\{[^}]*\}|%(?:\(\w+\))?[-+# 0-9.*[\]]*[a-zA-Z%]|([\p{L}\d]+)/gsu;
/** Each takes one feature out of a regular expression. */
const REGEX_EDITS: [RegExp, string][] = [
  [/(?<![[\\])\^/, ""],
  [/(?<!\\)\$/, ""],
  [/(?<=[\])\w.])\+/, ""],
  [/(?<=[\])\w.])\*/, "+"],
  [/(?<=[\])\w.])\?/, ""],
  [/0-9|\\d/, "0"],
  [/A-Z/, "A"],
  [/a-z/, "a"],
  [/\\s/, " "],
  [/\\\./, "."],
  [/\\b/, ""],
  [/\\w/, "a"],
  [/(?<=\{\d*,?)\d+(?=\})/, "1$&"],
  [/(?<=\{)[1-9]\d*(?=,)/, "0"],
];
/** A choice of a pattern, or a character of a class. The first and last few of each are taken out. */
const REGEX_PARTS = [
  /(?<!\\)\|(?:[^\\|()[\]]|\\.)+(?=[|)]|$)/g,
  /(?<=\[[^\]]*[^\]\\[^])(?:\w-\w|\\[^ux]|[^\]\\-])(?=[^[]*\])/g,
];
const MOST_PARTS = 3;

function numbers(node: SyntaxNode): string[] {
  const value = literalOf(node);
  if (typeof value !== "number" || Math.abs(value) >= Number.MAX_SAFE_INTEGER) return [];
  const suffix = /([nlL]|_?[iu](\d+|size)|(?<!^0[xX].*)(_?f(32|64)|[fFdD]))$/.exec(node.text)?.[0] ?? "";
  if (Number.isInteger(value) && !/^[\d_]*(\.|e)/i.test(node.text)) {
    return [value + 1, ...(value > 0 ? [value - 1] : [])].map((each) => `${each}${suffix}`);
  }
  const other = value === 0 ? 1 : Number((value * 1.5).toPrecision(12));
  return [`${Number.isInteger(other) ? other.toFixed(1) : other}${suffix}`];
}

const atBothEnds = <T>(all: T[]) => [...new Set([...all.slice(0, MOST_PARTS), ...all.slice(-MOST_PARTS)])];
const replacing = (text: string, { 0: found, index }: RegExpExecArray, other: string) =>
  text.slice(0, index) + other + text.slice(index + found.length);

function withoutFeatures(pattern: string): string[] {
  const plain = REGEX_EDITS.filter(([feature]) => feature.test(pattern)).map(([feature, rest]) =>
    pattern.replace(feature, rest),
  );
  const parts = REGEX_PARTS.flatMap((part) => atBothEnds([...pattern.matchAll(part)]));
  return [...plain, ...parts.map((part) => replacing(pattern, part, ""))].filter(
    (each) => isPattern(each) || !isPattern(pattern),
  );
}

function isPattern(text: string): boolean {
  try {
    return Boolean(new RegExp(text));
  } catch {
    return false;
  }
}

/** A test may check only part of a text, so its first and last word go wrong one at a time, as do any of `named`. */
function strings(node: SyntaxNode, named: ReadonlySet<string>): string[] {
  const [, opening = "", body = "", closing = ""] = QUOTED.exec(node.text) ?? [];
  if (/^(rune|char|character)_/.test(node.type)) return [`${opening}${body === "~" ? "!" : "~"}${closing}`];
  const isRegex = /\b(re\.\w+|RegExp|regexp\.\w+|Regex::new)$/.test(node.parent?.parent?.parts[0]?.text ?? "");
  if (isRegex && node === node.parent?.parts[0]) return withoutFeatures(body).map((each) => opening + each + closing);
  const holes = node.parts.filter((part) => part.parts.length > 0);
  const isText = ({ index }: RegExpExecArray) => {
    const at = node.start + opening.length + index;
    return !holes.some(({ start, end }) => start <= at && at < end);
  };
  const words = [...body.matchAll(TEXT_PART)].filter((match) => match[1] && isText(match));
  const chosen = new Set([words[0], words.at(-1), ...atBothEnds(words.filter(([word]) => named.has(word)))]);
  const garbled = [...chosen].flatMap((word) =>
    word
      ? replacing(
          body,
          word,
          word[0].replace(/./gu, (old) => (old === "x" ? "y" : "x")),
        )
      : [],
  );
  const others = garbled.length > 0 ? garbled : [`${body}x`, ...(holes.length === 0 && body ? [""] : [])];
  return others.map((each) => opening + each + closing);
}

function regexes(node: SyntaxNode): string[] {
  const [pattern = "", flags = ""] = [node.child("pattern")?.text, node.child("flags")?.text];
  const lessFlags = [..."gimsu"].filter((flag) => flags.includes(flag)).map((flag) => flags.replace(flag, ""));
  return [
    // A slash that has left its class would end the expression.
    ...withoutFeatures(pattern)
      .filter((each) => !each.includes("/") || (isPattern(each) && new RegExp(each).source === each))
      .map((each) => `/${each || "(?:)"}/${flags}`),
    ...lessFlags.map((each) => `/${pattern}/${each}`),
  ];
}

function valuesFor(node: SyntaxNode, words: ReadonlySet<string>): string[] {
  if (node.kind === "number") return numbers(node);
  if (node.kind === "boolean") return [FLIPPED[node.text] ?? "false"];
  if (node.kind === "regex") return regexes(node);
  return node.kind === "string" ? strings(node, words) : [];
}

export const constants: Planter = (node, _, words) =>
  valuesFor(node, words).map((replacement): Edit => ({ node, kind: "constant", replacement }));
