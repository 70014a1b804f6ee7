import type { Layout, Literals, Shapes } from "../language.js";
import { argumentsOf, nameOf, receiverOf } from "../shapes.js";
import * as usual from "../usual.js";

const TERNARY = "conditional_expression";

export const shapes: Shapes = {
  isList: ({ type }) => type === "expression_list",
  calleeOf: usual.functionRole,
  receiverOf: usual.memberBefore,
  declaredName: usual.nameRole,
  ownerOf: () => undefined,
  sides: { target: ["left", "name"], value: ["right", "value"] },
  conditionOf: (node) => (node.type === TERNARY ? node.parts[1] : usual.conditionRole(node)),
  consequenceOf: (node) => (node.type === TERNARY ? node.parts.slice(0, 1) : usual.consequenceRole(node)),
  impliedResultsOf: usual.expressionBody,
  selves: ["self", "cls"],
  declares: usual.declaresByRole,
};

export const literals: Literals = {
  isRaw: ({ text }) => /^[a-z]?r/i.test(text),
  isBytes: ({ text }) => /^r?b/i.test(text),
  digitsOf: (number) => number,
  constants: [],
  wrappedBy(call) {
    const [name, receiver] = [nameOf(call), receiverOf(call)];
    if (name === "join") return receiver && [receiver, ...argumentsOf(call)];
    return usual.isConstructor(name) || /^(list|dict|set|tuple|str)$/.test(name ?? "") ? argumentsOf(call) : undefined;
  },
};

export const layout: Layout = {
  wrappers: ["parenthesized_expression", "expression_statement"],
  // A tuple is written with or without brackets.
  synonyms: ["tuple", "expression_list", "tuple_pattern", "pattern_list"],
  ignored: ["line_continuation"],
  matters: usual.never,
};
