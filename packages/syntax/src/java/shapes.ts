import type { Layout, Literals, Shapes } from "../language.js";
import type { SyntaxNode } from "../node.js";
import { argumentsOf, nameOf, receiverOf } from "../shapes.js";
import * as usual from "../usual.js";

const modifiersOf = (declaration?: SyntaxNode) =>
  declaration?.parts.find(({ type }) => type === "modifiers")?.children ?? [];

export const hasModifier = (declaration: SyntaxNode | undefined, word: string) =>
  modifiersOf(declaration).some(({ type }) => type === word);

export const annotationsOf = (declaration: SyntaxNode) =>
  modifiersOf(declaration).filter(({ kind }) => kind === "annotation");

/** A type's or an annotation's name, without its package and its arguments. */
export const simpleName = (text = "") => /(\w+)\s*(?:[<(]|$)/.exec(text)?.[1] ?? "";

export const shapes: Shapes = {
  isList: usual.never,
  calleeOf(call) {
    const type = call.child("type");
    return call.child("name") ?? (type?.type === "generic_type" ? type.parts[0] : type)?.all("identifier").at(-1);
  },
  receiverOf: (call) => call.child("object"),
  declaredName: usual.nameRole,
  ownerOf: () => undefined,
  sides: { target: ["left", "name"], value: ["right", "value"] },
  conditionOf: usual.conditionRole,
  consequenceOf: usual.consequenceRole,
  impliedResultsOf: usual.expressionBody,
  selves: [],
  declares: (identifier) =>
    !/^(method_invocation|binary_expression)$/.test(identifier.parent?.type ?? "") && usual.declaresByRole(identifier),
};

const WRAPS = /^(of|asList|valueOf|empty\w*|singleton\w*|completedFuture)$/;

export const literals: Literals = {
  isRaw: usual.never,
  isBytes: usual.never,
  digitsOf: (number) => number.replace(/^0x/i.test(number) ? /l$/i : /[lfd]$/i, ""),
  constants: ["Boolean.TRUE", "Boolean.FALSE", "BigDecimal.ZERO", "BigDecimal.ONE"],
  wrappedBy(call) {
    const isFactory = usual.isConstructor(receiverOf(call)?.text) && WRAPS.test(nameOf(call) ?? "");
    const isNew = call.type === "object_creation_expression" && call.parts.at(-1)?.type !== "class_body";
    return isFactory || isNew ? argumentsOf(call) : undefined;
  },
};

export const layout: Layout = {
  wrappers: ["parenthesized_expression", "expression_statement"],
  synonyms: [],
  ignored: [],
  matters: ({ type, parent }) => type === ";" && parent?.type === "for_statement",
};
