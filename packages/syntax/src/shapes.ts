// The parts of a node, whatever its language.
import { languageAt } from "./language.js";
import type { SyntaxNode } from "./node.js";

const shapesOf = (node: SyntaxNode) => languageAt(node).shapes;

/** An expression without the brackets around it. */
export function bare(node: SyntaxNode): SyntaxNode {
  const [only, second] = node.parts;
  const wraps = node.kind === "brackets" || (node.children.length === 1 && shapesOf(node).isList(node));
  return wraps && only && !second ? bare(only) : node;
}

/** The values of a list such as `a, b`. Any other expression is its own only value. */
export const valuesOf = (node: SyntaxNode): SyntaxNode[] => (shapesOf(node).isList(node) ? node.parts : [node]);

/** A statement without the wrapper that makes an expression one. */
export const coreOf = (statement: SyntaxNode) => (statement.kind === "statement" && statement.parts[0]) || statement;

/** The last word of a name or a path, such as `c` of `a.b.c`. */
function lastWord(node: SyntaxNode | undefined): string | undefined {
  const word = node && bare(node).kind === "member" ? bare(node).parts.at(-1) : node && bare(node);
  return word?.kind === "identifier" ? word.text : undefined;
}

/** What a call calls, what an assignment sets, or what a function or class goes by. */
export function nameOf(node: SyntaxNode): string | undefined {
  const { calleeOf, declaredName, isList } = shapesOf(node);
  if (node.kind === "call") return lastWord(calleeOf(node));
  if (node.kind === "assignment") return lastWord(sidesOf(node).target);
  if (node.kind !== "function" && node.kind !== "class") return lastWord(node);
  const holder = node.parent && isList(node.parent) ? node.parent.parent : node.parent;
  return declaredName(node) ?? (holder?.kind === "assignment" ? nameOf(holder) : lastWord(holder?.child("key")));
}

/** The name of the class or type that a method belongs to. */
export function ownerOf(func: SyntaxNode): string | undefined {
  const holder = func.enclosing("class");
  return shapesOf(func).ownerOf(func) ?? (holder && nameOf(holder));
}

export function sidesOf(assignment: SyntaxNode): { target?: SyntaxNode; value?: SyntaxNode } {
  const { target, value } = shapesOf(assignment).sides;
  const first = (roles: string[]) => roles.flatMap((role) => assignment.child(role) ?? []).map(bare)[0];
  return { target: first(target), value: first(value) };
}

export const argumentsOf = (call: SyntaxNode): SyntaxNode[] => call.child("arguments")?.parts ?? [];

/** What a method is called on. */
export const receiverOf = (call: SyntaxNode): SyntaxNode | undefined => shapesOf(call).receiverOf(call);

/** The operator of a binary or unary expression or an assignment. Python's `not in` and `is not` are one token. */
export const operatorOf = (node: SyntaxNode): SyntaxNode | undefined => node.children.find(({ named }) => !named);

export function conditionOf(node: SyntaxNode): SyntaxNode | undefined {
  const condition = shapesOf(node).conditionOf(node);
  return condition && bare(condition);
}

/** What a branch or a case does, or comes to, when it is taken. */
export const consequenceOf = (node: SyntaxNode): SyntaxNode[] =>
  shapesOf(node).consequenceOf(node).flatMap(statementsOf);

/** The statements of a function, a handler or a block, less any docstring. An expression is its own only statement. */
export function statementsOf(node: SyntaxNode): SyntaxNode[] {
  if (node.kind === "function" || node.kind === "handler") {
    const body = node.child("body") ?? node.parts.find(({ kind }) => kind === "block");
    if (!body) return [];
    return body.kind === "block" ? statementsOf(body) : [body];
  }
  if (node.kind !== "block" && node.kind !== "statements") return [node];
  return node.parts
    .flatMap((part) => (part.kind === "statements" ? part.parts : part))
    .filter((part) => !isDocstring(part));
}

export const isDocstring = (statement: SyntaxNode) =>
  statement.kind === "statement" && statement.parts[0]?.kind === "string";

/** The names of a function's parameters, less `self`. */
export function parametersOf(func: SyntaxNode): string[] {
  const list = func.child("parameters") ?? func.child("parameter");
  const isOwn = ({ kind, role }: SyntaxNode) =>
    kind !== "type" && kind !== "annotation" && !["type", "value", "right"].includes(role ?? "");
  const names = (list?.walk(isOwn) ?? []).filter((node) => node.kind === "identifier" && isOwn(node));
  return names.map(({ text }) => text).filter((name) => !shapesOf(func).selves.includes(name));
}

/** The expressions that a function can return, with or without the word. */
export function resultsOf(func: SyntaxNode): SyntaxNode[] {
  const returned = func
    .walk(({ kind }) => kind !== "function")
    .flatMap((node) => (node.kind === "return" ? node.parts.slice(0, 1) : []));
  return [...returned, ...shapesOf(func).impliedResultsOf(func)];
}

/** The innermost function around a node that has a name. */
export function functionAround(node: SyntaxNode): SyntaxNode | undefined {
  return node.ancestors().find((each) => each.kind === "function" && nameOf(each) !== undefined);
}

/** Every identifier in some code. */
export const namesIn = (...nodes: SyntaxNode[]) =>
  new Set(nodes.flatMap((node) => node.all("identifier")).map(({ text }) => text));
