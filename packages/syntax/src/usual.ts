// How most grammars and languages do a thing. A language's folder names those of these that hold for it.
import { extname } from "node:path/posix";
import type { Imports } from "./language.js";
import type { SyntaxNode } from "./node.js";

export const never = () => false;

export const functionRole = (call: SyntaxNode) => call.child("function");

export function memberBefore(call: SyntaxNode): SyntaxNode | undefined {
  const callee = functionRole(call);
  return callee?.kind === "member" ? callee.parts[0] : undefined;
}

export const nameRole = (node: SyntaxNode) => node.child("name")?.text;

export const conditionRole = (node: SyntaxNode) => node.child("condition");

/** A case has no role for its statements, which follow its pattern. */
export function consequenceRole(node: SyntaxNode): SyntaxNode[] {
  const single = node.child("consequence");
  return single ? [single] : node.parts.slice(1);
}

export function expressionBody(func: SyntaxNode): SyntaxNode[] {
  const body = func.child("body");
  return body && body.kind !== "block" ? [body] : [];
}

export function declaresByRole(identifier: SyntaxNode): boolean {
  const { parent, role } = identifier;
  if (parent?.kind === "member") return parent.role === "left" && parent.parts.at(-1) === identifier;
  return /^(name|left|pattern|key)$/.test(role ?? "") || /parameter/.test(parent?.type ?? "");
}

/** A name such as `Some` or `Point` makes a value of its arguments. */
export const isConstructor = (name = "") => /^[A-Z]\w*$/.test(name);

/** For a language whose imports are words, with no path in them. */
export const loadsByKeyword =
  (keywords: RegExp): Imports["loads"] =>
  (line, { importer, path }) =>
    extname(importer) === extname(path) && keywords.test(line);
