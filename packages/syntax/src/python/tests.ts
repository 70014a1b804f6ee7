import type { TestSite } from "../language.js";
import type { Parsed, SyntaxNode } from "../node.js";
import { isString } from "../strings.js";

const SKIP_MARK = /(^|[.@])skip(\(|$)|\bskip[iI]f\(\s*True\b|\bskipUnless\(\s*False\b/;
const SKIP_CALL = /^(pytest\.skip|self\.skipTest|raise (unittest\.)?SkipTest)\b/;

const decoratorsOf = ({ parent }: SyntaxNode) =>
  parent?.type === "decorated_definition" ? parent.children.filter(({ type }) => type === "decorator") : [];

/** The statements of a function or class, less its docstring. */
function statementsOf(definition: SyntaxNode): SyntaxNode[] {
  return (definition.child("body")?.parts ?? []).filter(
    (statement, at) => at > 0 || statement.type !== "expression_statement" || !statement.parts.every(isString),
  );
}

function marksAllSkipped(scope: SyntaxNode): boolean {
  const statements = scope.type === "module" ? scope.parts : statementsOf(scope);
  const marks = statements.map(({ parts }) => parts[0]).filter((each) => each?.child("left")?.text === "pytestmark");
  return marks.some((mark) => SKIP_MARK.test(mark?.text ?? ""));
}

export function tests({ root }: Parsed): TestSite[] {
  const functions = root.walk(({ type }) => type !== "function_definition");
  return functions.flatMap((node) => {
    if (node.type !== "function_definition" || !node.child("name")?.text.startsWith("test")) return [];
    const decorators = decoratorsOf(node);
    if (decorators.some(({ text }) => /^@(\w+\.)?fixture\b/.test(text))) return [];
    const classes = node.ancestors().filter(({ type }) => type === "class_definition");
    const statements = statementsOf(node);
    const parameters = node.child("parameters")?.parts.filter(({ text }) => text !== "self") ?? [];
    const skipped =
      [node, ...classes].flatMap(decoratorsOf).some(({ text }) => SKIP_MARK.test(text)) ||
      [root, ...classes].some(marksAllSkipped) ||
      statements.some(({ text }) => SKIP_CALL.test(text));
    return {
      node,
      names: [...classes.toReversed(), node].map((each) => each.child("name")?.text ?? ""),
      substance: [...decorators, node.children[0]?.type ?? "", ...parameters, ":", ...statements],
      skipped,
    };
  });
}
