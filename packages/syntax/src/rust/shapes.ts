import type { Layout, Literals, Shapes } from "../language.js";
import type { SyntaxNode } from "../node.js";
import { argumentsOf, nameOf } from "../shapes.js";
import * as usual from "../usual.js";

/** The expressions that a block can come to. */
function endsOf(node: SyntaxNode | undefined): SyntaxNode[] {
  if (!node) return [];
  if (node.kind === "block" || node.type === "else_clause") return endsOf(node.parts.at(-1));
  if (node.kind === "statement") return node.text.endsWith(";") ? [] : endsOf(node.parts[0]);
  if (node.kind === "branch") return [node.child("consequence"), node.child("alternative")].flatMap(endsOf);
  if (node.kind === "switch") return (node.child("body")?.parts ?? []).flatMap((arm) => endsOf(arm.child("value")));
  return node.kind === "return" || node.kind === "loop" || node.type === "let_declaration" ? [] : [node];
}

/** Less its type arguments, as in `parse::<u8>`. */
function calleeOf(call: SyntaxNode): SyntaxNode | undefined {
  const callee = usual.functionRole(call);
  return callee?.type === "generic_function" ? callee.parts[0] : callee;
}

export const shapes: Shapes = {
  isList: usual.never,
  calleeOf,
  receiverOf: (call) => (calleeOf(call)?.kind === "member" ? calleeOf(call)?.parts[0] : undefined),
  declaredName: (node) =>
    node.type === "impl_item" ? node.child("type")?.all("identifier")[0]?.text : usual.nameRole(node),
  ownerOf: () => undefined,
  sides: { target: ["left", "name", "pattern"], value: ["right", "value"] },
  conditionOf: usual.conditionRole,
  consequenceOf: (node) => (node.kind === "case" ? [node.child("value") ?? []].flat() : usual.consequenceRole(node)),
  impliedResultsOf: (func) => endsOf(func.child("body")),
  selves: ["self"],
  declares: (identifier) => usual.declaresByRole(identifier) || identifier.type.startsWith("shorthand"),
};

export const literals: Literals = {
  isRaw: ({ type }) => type === "raw_string_literal",
  isBytes: ({ text }) => text.startsWith("b"),
  digitsOf: (number) => number.replace(/([iu](\d+|size)|(?<!^0x.*)f(32|64))$/, ""),
  constants: ["None"],
  wrappedBy(call) {
    const [name, callee] = [nameOf(call), calleeOf(call)];
    const wraps = usual.isConstructor(name) || /^(new|from|default|to_string|to_owned|into|join)$/.test(name ?? "");
    const receiver = callee?.type === "field_expression" ? callee.parts.slice(0, 1) : [];
    return wraps ? [...receiver, ...argumentsOf(call)] : undefined;
  },
};

export const layout: Layout = {
  wrappers: ["parenthesized_expression", "expression_statement"],
  synonyms: [],
  ignored: [],
  // A macro's arguments are bare tokens, and `[0; 3]` is not `[0, 3]`.
  matters: ({ type, parent }) => (type === ";" ? /^(array_|token_tree)/ : /^token_tree$/).test(parent?.type ?? ""),
};
