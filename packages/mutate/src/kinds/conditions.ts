import { bare, conditionOf, operatorOf, resultsOf, type SyntaxNode } from "@counterfoil/syntax";
import { type Edit, type Planter, quoted } from "../mutant.js";

/** Makes a condition always hold, or never. Go and Rust refuse or warn of a variable that is no longer used. */
function forced(node: SyntaxNode, value: boolean, language: string): Edit {
  const typed = value ? `(true || (${node.text}))` : `(false && (${node.text}))`;
  const replacement =
    language === "python" ? (value ? "True" : "False") : language === "javascript" ? `${value}` : typed;
  return { node, kind: "condition", replacement, description: `${quoted(node.text)} is always ${value}` };
}

function testOf(node: SyntaxNode): SyntaxNode | undefined {
  if (node.kind === "branch" || node.type === "match_pattern") return conditionOf(node);
  if (node.type === "if_clause") return node.parts[0];
  const isBareSwitch = node.type === "expression_case" && !node.parent?.child("value");
  return isBareSwitch ? node.child("value")?.parts[0] : undefined;
}

const COMPARES = /^([<>]=?|[=!]==?|in|not in|is|is not|instanceof)$/;

/** A function's results that are comparisons. Negating one is caught by a test of either answer, so each is forced. */
function verdictsOf(func: SyntaxNode): SyntaxNode[] {
  return resultsOf(func)
    .flatMap((node) => (node.type === "expression_list" ? node.parts : node))
    .map(bare)
    .filter((node) => node.kind === "binary" && COMPARES.test(operatorOf(node)?.type ?? ""));
}

export const conditions: Planter = (node, { language }) => {
  const bothWays = (each: SyntaxNode) => [forced(each, false, language), forced(each, true, language)];
  if (node.kind === "function") return verdictsOf(node).flatMap(bothWays);
  const condition = testOf(node);
  if (condition && !condition.type.startsWith("let_")) return bothWays(condition);
  // Each half of a joined condition can go missing.
  const operator = node.kind === "binary" ? (operatorOf(node)?.type ?? "") : "";
  if (!/^(&&|\|\||and|or)$/.test(operator)) return [];
  const halves = node.parts.filter(({ kind }) => kind === "binary" || kind === "unary" || kind === "call");
  return halves.map((half) => forced(half, operator === "&&" || operator === "and", language));
};
