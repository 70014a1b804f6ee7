import { bare, type Edit, operatorOf, quoted, resultsOf, type SyntaxNode } from "@counterfoil/syntax/internal";
import type { Planter } from "../mutant.js";

const COMPARES = /^([<>]=?|[=!]==?|in|not in|is|is not|instanceof|!|not)$/;

/** A function's results that are comparisons or denials. Negating one is caught by a test of either answer, so each is forced. */
function verdictsOf(func: SyntaxNode): SyntaxNode[] {
  return resultsOf(func)
    .flatMap((node) => (node.kind === "collection" ? node.parts : node))
    .map(bare)
    .filter((node) => /^(bi|u)nary$/.test(node.kind ?? "") && COMPARES.test(operatorOf(node)?.type ?? ""));
}

/** Whether only the truth of an expression counts, and not its value. */
const isTested = (node: SyntaxNode): boolean =>
  node.role === "condition" || (/^(binary|brackets)$/.test(node.parent?.kind ?? "") && isTested(node.parent ?? node));

export const conditions: Planter = (node, { mutation }) => {
  const forced = (each: SyntaxNode, value: boolean): Edit => {
    const description = `${quoted(each.text)} is always ${value}`;
    return { node: each, kind: "condition", replacement: mutation.forced(each, value), description };
  };
  const bothWays = (each: SyntaxNode) => [forced(each, false), forced(each, true)];
  if (node.kind === "function") return verdictsOf(node).flatMap(bothWays);
  const condition = mutation.conditionAt(node);
  if (condition) return bothWays(condition);
  // Each half of a joined condition can go missing.
  const operator = node.kind === "binary" ? (operatorOf(node)?.type ?? "") : "";
  if (!/^(&&|\|\||and|or)$/.test(operator)) return [];
  const halves = node.parts.filter(({ kind }) => /^(binary|unary|call|brackets)$/.test(kind ?? "") || isTested(node));
  return halves.map((half) => forced(half, operator === "&&" || operator === "and"));
};
