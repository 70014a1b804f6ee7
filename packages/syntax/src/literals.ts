import { languageAt } from "./language.js";
import type { SyntaxNode } from "./node.js";
import { bare, operatorOf } from "./shapes.js";
import { stringValue } from "./strings.js";

export type Literal = string | number | boolean | null;

const ARITHMETIC: Record<string, (a: number, b: number) => number> = {
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  "*": (a, b) => a * b,
  "/": (a, b) => a / b,
  "//": (a, b) => Math.floor(a / b),
  "**": (a, b) => a ** b,
  "<<": (a, b) => a * 2 ** b,
};

function numberOf(node: SyntaxNode): number | undefined {
  const value = Number(languageAt(node).literals.digitsOf(node.text.replaceAll("_", "")));
  return Number.isNaN(value) ? undefined : value;
}

/** The value of a literal, or of arithmetic on literals. Undefined for anything else. */
export function literalOf(written: SyntaxNode): Literal | undefined {
  const node = bare(written);
  if (node.kind === "string") return stringValue(node);
  if (node.kind === "number") return numberOf(node);
  if (node.kind === "boolean") return node.text.toLowerCase() === "true";
  if (node.kind === "null") return null;
  if (node.kind !== "unary" && node.kind !== "binary") return undefined;
  const operator = operatorOf(node)?.type ?? "";
  const [left, right] = node.parts.map(literalOf);
  if (node.kind === "unary") return operator === "-" && typeof left === "number" ? -left : undefined;
  if (typeof left === "string" && typeof right === "string") return operator === "+" ? left + right : undefined;
  return typeof left === "number" && typeof right === "number" ? ARITHMETIC[operator]?.(left, right) : undefined;
}
