import { changedResult, droppedParts, type Edit, type Mutation } from "../mutation.js";
import type { SyntaxNode } from "../node.js";
import { quoted } from "../quoting.js";
import { bare, conditionOf, resultsOf } from "../shapes.js";
import { switching } from "./switch.js";
import { ALTER_ANY, alter, narrowed } from "./values.js";

const altered = (change: string, node: SyntaxNode) => ` (${change})((${node.text}))`;

function isInert(node: SyntaxNode): boolean {
  const { parent, role, kind } = node;
  const isName = role === "source" || role === "key" || (role === "name" && kind === "string");
  // A template after a function is that function's own language.
  const isTagged = kind === "string" && role === "arguments";
  const isDirective = kind === "string" && parent?.kind === "statement";
  const startsProgram = kind === "branch" && /^if\W*(require\.main|import\.meta\.main)\b/.test(node.text);
  return isName || isTagged || isDirective || startsProgram || /^(export_clause|module|as_type)$/.test(node.type);
}

function isDroppable(node: SyntaxNode): boolean {
  if (/^(throw|break|continue|return)_statement$/.test(node.type))
    return node.kind !== "return" || node.parts.length === 0;
  const [inner] = node.kind === "statement" ? node.parts : [];
  const done = inner?.type === "await_expression" ? inner.parts[0] : inner;
  if (!done || /^(super\b|(module\.)?exports\b)/.test(done.text)) return false;
  // A method that is left undefined only makes its callers crash.
  const definesCode = done.kind === "assignment" && done.child("right")?.kind === "function";
  return done.kind === "call" || (done.kind === "assignment" && !definesCode) || done.text.startsWith("delete ");
}

function editsAt(node: SyntaxNode): Edit[] {
  const { type, parent, parts } = node;
  if (node.kind === "function") {
    const results = resultsOf(node).filter((each) => bare(each).kind !== "function");
    return results.map((each) => ({ ...changedResult(each, altered(ALTER_ANY, each)), change: ALTER_ANY }));
  }
  if (type === "array" || type === "object") {
    const isExports = /^(module\.)?exports$/.test(parent?.child("left")?.text ?? "");
    const isCopy = parts.length === 1 && parts[0]?.type === "spread_element";
    const isData = (part: SyntaxNode) => part.kind !== "function" && !part.text.startsWith("__proto__");
    if (isCopy) return [{ node, kind: "dropped_call", replacement: `(${parts[0]?.parts[0]?.text})` }];
    return isExports ? [] : droppedParts(parts.filter(isData));
  }
  // Options go last, and a call often runs without them.
  const option = type === "arguments" && parts.length > 1 ? parts.at(-1) : undefined;
  if (option && option.kind !== "function" && option.type !== "spread_element") {
    const description = `the argument ${quoted(option.text)} is left out`;
    return [{ node: option, kind: "dropped_part", replacement: "undefined", description }];
  }
  if (type === "jsx_expression" && parts[0] && parts[0].type !== "spread_element") {
    const description = `${quoted((parent?.type === "jsx_attribute" ? parent : node).text)} is left out`;
    return [{ node: parts[0], kind: "dropped_part", replacement: "undefined", description }];
  }
  if (type === "jsx_text" && /^[^\n&]*\p{L}[^\n&]*$/u.test(node.text))
    return [{ node, kind: "constant", replacement: node.text.replace(/\p{L}/u, (old) => (old === "x" ? "y" : "x")) }];
  const thrown = node.kind === "throw" && parts[0]?.type === "new_expression" && parts[0].child("constructor");
  return thrown && thrown.text !== "Error" ? [{ node: thrown, kind: "constant", replacement: "Error" }] : [];
}

export const mutation: Mutation = {
  isInert,
  conditionAt: (node) => (node.kind === "branch" ? conditionOf(node) : undefined),
  forced: (_, value) => `${value}`,
  isDroppable,
  dropped: () => ";",
  failing: "throw new Error();",
  operatorsOf: (node) =>
    node.kind === "binary" || /^(augmented_assignment|update)_expression$/.test(node.type)
      ? node.children.filter(({ named }) => !named)
      : [],
  editsAt,
  alter,
  altered,
  narrowed,
  ...switching,
};
