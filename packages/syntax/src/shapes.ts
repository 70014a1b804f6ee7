import type { SyntaxNode } from "./node.js";

/** An expression without the brackets around it. */
export function bare(node: SyntaxNode): SyntaxNode {
  const [only, second] = node.parts;
  const wraps = node.kind === "brackets" || (node.type === "expression_list" && node.children.length === 1);
  return wraps && only && !second ? bare(only) : node;
}

/** The last word of a name or a path, such as `c` of `a.b.c`. */
function lastWord(node: SyntaxNode | undefined): string | undefined {
  if (node?.type === "generic_function") return lastWord(node.parts[0]);
  const word = node && bare(node).kind === "member" ? bare(node).parts.at(-1) : node && bare(node);
  return word?.kind === "identifier" ? word.text : undefined;
}

/** What a call calls, what an assignment sets, or what a function or class goes by. */
export function nameOf(node: SyntaxNode): string | undefined {
  if (node.kind === "call") return lastWord(node.child("function") ?? node.child("constructor"));
  if (node.kind === "assignment") return lastWord(sidesOf(node).target);
  if (node.type === "impl_item") return node.child("type")?.all("identifier")[0]?.text;
  if (node.kind !== "function" && node.kind !== "class") return lastWord(node);
  const holder = node.parent?.type === "expression_list" ? node.parent.parent : node.parent;
  const held = holder?.kind === "assignment" ? nameOf(holder) : lastWord(holder?.child("key"));
  return node.child("name")?.text ?? held;
}

export function sidesOf(assignment: SyntaxNode): { target?: SyntaxNode; value?: SyntaxNode } {
  const first = (...roles: string[]) => roles.flatMap((role) => assignment.child(role) ?? []).map(bare)[0];
  return { target: first("left", "name", "pattern", "property"), value: first("right", "value") };
}

export const argumentsOf = (call: SyntaxNode): SyntaxNode[] => call.child("arguments")?.parts ?? [];

/** What a method is called on. */
export function receiverOf(call: SyntaxNode): SyntaxNode | undefined {
  const callee = call.child("function");
  return callee?.kind === "member" ? callee.parts[0] : undefined;
}

/** The operator of a binary or unary expression or an assignment. Python's `not in` and `is not` are one token. */
export const operatorOf = (node: SyntaxNode): SyntaxNode | undefined => node.children.find(({ named }) => !named);

export function conditionOf(node: SyntaxNode): SyntaxNode | undefined {
  if (node.type === "conditional_expression") return node.parts[1];
  const condition = node.child("condition");
  return condition && bare(condition);
}

/** What a branch or a case does, or comes to, when it is taken. */
export function consequenceOf(node: SyntaxNode): SyntaxNode[] {
  if (node.type === "conditional_expression") return node.parts.slice(0, 1);
  const single = node.child("consequence") ?? (node.type === "match_arm" ? node.child("value") : undefined);
  return (single ? [single] : node.parts.slice(1)).flatMap(statementsOf);
}

/** The statements of a function, a handler or a block, less any docstring. An expression is its own only statement. */
export function statementsOf(node: SyntaxNode): SyntaxNode[] {
  if (node.kind === "function" || node.kind === "handler") {
    const body = node.child("body") ?? node.parts.find(({ kind }) => kind === "block");
    if (!body) return [];
    return body.kind === "block" ? statementsOf(body) : [body];
  }
  if (node.kind !== "block" && node.type !== "statement_list") return [node];
  return node.parts
    .flatMap((part) => (part.type === "statement_list" ? part.parts : part))
    .filter((part) => part.kind !== "statement" || part.parts[0]?.kind !== "string");
}

/** The names of a function's parameters, less `self`. */
export function parametersOf(func: SyntaxNode): string[] {
  const list = func.child("parameters") ?? func.child("parameter");
  const isOwn = ({ kind, role }: SyntaxNode) => kind !== "type" && !["type", "value", "right"].includes(role ?? "");
  const names = (list?.walk(isOwn) ?? []).filter((node) => node.kind === "identifier" && isOwn(node));
  return names.map(({ text }) => text).filter((name) => name !== "self" && name !== "cls");
}

function endsOf(node: SyntaxNode | undefined): SyntaxNode[] {
  if (!node) return [];
  if (node.kind === "block" || node.type === "else_clause") return endsOf(node.parts.at(-1));
  if (node.kind === "statement") return node.text.endsWith(";") ? [] : endsOf(node.parts[0]);
  if (node.type === "if_expression") return [node.child("consequence"), node.child("alternative")].flatMap(endsOf);
  if (node.kind === "switch") return (node.child("body")?.parts ?? []).flatMap((arm) => endsOf(arm.child("value")));
  return node.kind === "return" || node.kind === "loop" || node.type === "let_declaration" ? [] : [node];
}

/** The expressions that a function can return, with or without the word. */
export function resultsOf(func: SyntaxNode): SyntaxNode[] {
  const body = func.child("body");
  const returned = func
    .walk(({ kind }) => kind !== "function")
    .flatMap((node) => (node.kind === "return" ? node.parts.slice(0, 1) : []));
  if (func.type === "function_item" || func.type === "closure_expression") return [...returned, ...endsOf(body)];
  return body && body.kind !== "block" ? [body] : returned;
}

/** The innermost function around a node that has a name. */
export function functionAround(node: SyntaxNode): SyntaxNode | undefined {
  return node.ancestors().find((each) => each.kind === "function" && nameOf(each) !== undefined);
}

/** Every identifier in some code. */
export const namesIn = (...nodes: SyntaxNode[]) =>
  new Set(nodes.flatMap((node) => node.all("identifier")).map(({ text }) => text));
