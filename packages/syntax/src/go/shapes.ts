import type { Layout, Literals, Shapes } from "../language.js";
import { argumentsOf, nameOf, receiverOf } from "../shapes.js";
import * as usual from "../usual.js";

export const shapes: Shapes = {
  isList: ({ type }) => type === "expression_list",
  calleeOf: usual.functionRole,
  receiverOf: usual.memberBefore,
  declaredName: usual.nameRole,
  ownerOf: (func) => func.child("receiver")?.all("identifier").at(-1)?.text,
  sides: { target: ["left", "name"], value: ["right", "value"] },
  conditionOf: usual.conditionRole,
  consequenceOf: usual.consequenceRole,
  impliedResultsOf: () => [],
  selves: ["self"],
  declares: usual.declaresByRole,
};

export const literals: Literals = {
  isRaw: ({ type }) => type === "raw_string_literal",
  isBytes: usual.never,
  digitsOf: (number) => number,
  constants: [],
  wrappedBy(call) {
    // Another package's function has a capital letter whatever it does.
    const name = receiverOf(call) ? "" : (nameOf(call) ?? "");
    return usual.isConstructor(name) || /^(make|new)$/.test(name) ? argumentsOf(call) : undefined;
  },
};

export const layout: Layout = {
  wrappers: ["parenthesized_expression", "expression_statement", "statement_list"],
  synonyms: [],
  ignored: [],
  matters: ({ type, parent }) => type === ";" && parent?.type === "for_clause",
};
