import { literalOf, type SyntaxNode } from "@counterfoil/syntax";
import type { Edit, Planter } from "../mutant.js";

const FLIPPED: Record<string, string> = { true: "false", false: "true", True: "False", False: "True" };
const QUOTED = /^([a-z]*#*(?:"""|'''|["'`]))(.*?)((?:"""|'''|["'`])#*)$/is;
/** Escapes and format placeholders, which must stay for the code to build, or else a letter or digit. */
const TEXT_PART =
  /\\(?:[uN]\{[^}]*\}|[xuU][\da-fA-F]+|\d+|.)|\$?\{[^}]*\}|%(?:\(\w+\))?[-+# 0-9.*[\]]*[a-zA-Z%]|([\p{L}\d])/gsu;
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
];

function numbers(node: SyntaxNode): string[] {
  const value = literalOf(node);
  if (typeof value !== "number" || Math.abs(value) >= Number.MAX_SAFE_INTEGER) return [];
  const suffix = /(n|_?[iu](\d+|size)|(?<!^0x.*)_?f(32|64))$/.exec(node.text)?.[0] ?? "";
  if (Number.isInteger(value) && !/^[\d_]*(\.|e)/i.test(node.text)) {
    return [value + 1, ...(value > 0 ? [value - 1] : [])].map((each) => `${each}${suffix}`);
  }
  const other = value === 0 ? 1 : Number((value * 1.5).toPrecision(12));
  return [`${Number.isInteger(other) ? other.toFixed(1) : other}${suffix}`];
}

const withoutFeatures = (pattern: string) =>
  REGEX_EDITS.filter(([feature]) => feature.test(pattern)).map(([feature, rest]) => pattern.replace(feature, rest));

function strings(node: SyntaxNode): string[] {
  const [, opening = "", body = "", closing = ""] = QUOTED.exec(node.text) ?? [];
  if (/^(rune|char)_/.test(node.type)) return [`${opening}${body === "~" ? "!" : "~"}${closing}`];
  const isPattern = /\b(re\.\w+|RegExp|regexp\.\w+|Regex::new)$/.test(node.parent?.parent?.parts[0]?.text ?? "");
  if (isPattern && node === node.parent?.parts[0]) return withoutFeatures(body).map((each) => opening + each + closing);
  const garbled = body.replace(TEXT_PART, (whole, letter) => (letter ? (letter === "x" ? "y" : "x") : whole));
  return [opening + (garbled === body ? `${body}x` : garbled) + closing];
}

function regexes(node: SyntaxNode): string[] {
  const [pattern = "", flags = ""] = [node.child("pattern")?.text, node.child("flags")?.text];
  const lessFlags = [..."gi"].filter((flag) => flags.includes(flag)).map((flag) => flags.replace(flag, ""));
  return [
    ...withoutFeatures(pattern).map((each) => `/${each || "(?:)"}/${flags}`),
    ...lessFlags.map((each) => `/${pattern}/${each}`),
  ];
}

function valuesFor(node: SyntaxNode): string[] {
  if (node.kind === "number") return numbers(node);
  if (node.kind === "boolean") return [FLIPPED[node.text] ?? "false"];
  if (node.kind === "regex") return regexes(node);
  // A string on its own is a docstring or a directive.
  return node.kind === "string" && node.parent?.kind !== "statement" ? strings(node) : [];
}

export const constants: Planter = (node) =>
  valuesFor(node).map((replacement): Edit => ({ node, kind: "constant", replacement }));
