import { becomes, type Edit, type MutantKind, operatorOf, type SyntaxNode } from "@counterfoil/syntax/internal";
import type { Planter } from "../mutant.js";

const bothWays = (pairs: string[][]) => pairs.flatMap(([a = "", b = ""]) => [[a, b] as const, [b, a] as const]);

const OPPOSITES = new Map([
  ...bothWays([
    ["+", "-"],
    ["*", "/"],
    ["+=", "-="],
    ["*=", "/="],
    ["++", "--"],
    ["<<", ">>"],
    ["&", "|"],
    ["&&", "||"],
    ["and", "or"],
    ["==", "!="],
    ["===", "!=="],
    ["is", "is not"],
    ["<", ">="],
    [">", "<="],
  ]),
  ["//", "*"],
  ["//=", "*="],
  ["%", "*"],
  ["**", "*"],
  ["^", "|"],
  ["??", "&&"],
  ["not in", "in"],
]);

const BOUNDARIES = new Map(
  bothWays([
    ["<", "<="],
    [">", ">="],
    ["..", "..="],
  ]),
);

export const operators: Planter = (node, { mutation }) => {
  const operand = node.kind === "unary" ? node.parts[0] : undefined;
  if (operand && /^(!|not|-)$/.test(operatorOf(node)?.type ?? "")) {
    return [{ node, kind: "operator", replacement: ` ${operand.text}` }];
  }
  // Arithmetic on text only crashes, or does not build.
  const onText = node.kind === "binary" && node.parts.some(({ kind }) => kind === "string");
  return mutation.operatorsOf(node).flatMap((token): Edit[] => {
    if (onText && /^[-+*%]/.test(token.type)) return [];
    const swap = (kind: MutantKind, replacement: string | undefined): Edit[] => {
      if (!replacement) return [];
      const [left, right] = [node.text.slice(0, token.start - node.start), node.text.slice(token.end - node.start)];
      const description = becomes(node.text, left + replacement + right);
      // The new operator may bind more or less tightly than the old.
      const held = (text: string, other: SyntaxNode | undefined) =>
        node.kind === "binary" && other?.kind === "binary" ? `(${text})` : text;
      const whole = `${held(left, node.parts[0])}${replacement}${held(right, node.parts.at(-1))}`;
      return [{ node, kind, replacement: held(whole, node.parent), description }];
    };
    const opposite = mutation.opposites?.[token.type] ?? OPPOSITES.get(token.type);
    return [...swap("operator", opposite), ...swap("boundary", BOUNDARIES.get(token.type))];
  });
};
