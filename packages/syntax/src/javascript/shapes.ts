import type { Layout, Literals, Shapes } from "../language.js";
import { argumentsOf, nameOf, receiverOf } from "../shapes.js";
import * as usual from "../usual.js";

export const shapes: Shapes = {
  isList: usual.never,
  calleeOf: (call) => usual.functionRole(call) ?? call.child("constructor"),
  receiverOf: usual.memberBefore,
  declaredName: usual.nameRole,
  ownerOf: () => undefined,
  sides: { target: ["left", "name", "property"], value: ["right", "value"] },
  conditionOf: usual.conditionRole,
  consequenceOf: usual.consequenceRole,
  impliedResultsOf: usual.expressionBody,
  selves: ["self"],
  declares: (identifier) => usual.declaresByRole(identifier) || identifier.type.startsWith("shorthand"),
};

export const literals: Literals = {
  isRaw: usual.never,
  isBytes: usual.never,
  digitsOf: (number) => number.replace(/n$/, ""),
  constants: ["NaN"],
  wrappedBy(call) {
    const [name, receiver] = [nameOf(call), receiverOf(call)];
    if (name === "join") return receiver && [receiver, ...argumentsOf(call)];
    return usual.isConstructor(name) || /^(from|resolve)$/.test(name ?? "") ? argumentsOf(call) : undefined;
  },
};

export const layout: Layout = {
  wrappers: ["parenthesized_expression", "expression_statement", "formal_parameters", "required_parameter"],
  synonyms: [],
  ignored: [],
  matters: ({ type, parent }) => type === ";" && parent?.type === "for_statement",
};
