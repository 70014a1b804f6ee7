import { conditionOf, operatorOf, type SyntaxNode } from "@counterfoil/syntax";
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

export const conditions: Planter = (node, { language }) => {
  const condition = testOf(node);
  if (condition && !condition.type.startsWith("let_")) {
    return [forced(condition, false, language), forced(condition, true, language)];
  }
  // Each half of a joined condition can go missing.
  const operator = node.kind === "binary" ? (operatorOf(node)?.type ?? "") : "";
  if (!/^(&&|\|\||and|or)$/.test(operator)) return [];
  const halves = node.parts.filter(({ kind }) => kind === "binary" || kind === "unary" || kind === "call");
  return halves.map((half) => forced(half, operator === "&&" || operator === "and", language));
};
