import { changedResult, droppedParts, type Edit, type Mutation } from "../mutation.js";
import type { SyntaxNode } from "../node.js";
import { conditionOf, resultsOf } from "../shapes.js";
import { switching } from "./switch.js";

/** Other values of a type, each with what it is. */
function otherValues(value: string, type: string): [text: string, how?: string][] {
  const through = (body: string) => `func(v ${type}) ${type} { ${body} }(${value})`;
  if (/^float\d+$/.test(type)) return [[`(${value}) + 1`], [`(${value}) + 0.009`, "a fraction more is returned"]];
  if (/^(u?int\d*|byte|rune|time\.Duration)$/.test(type)) return [[`(${value}) + 1`]];
  if (type === "bool") return [[`!(${value})`]];
  if (type === "string") {
    const half = 'if v == "" { return v }; return v[:len(v)/2] + "~" + v[len(v)/2+1:]';
    return [[`(${value}) + "x"`], [through(half), "a text with another middle is returned"]];
  }
  if (type.startsWith("[]")) {
    const reversed = `if len(v) < 2 { return v }; r := make(${type}, len(v)); for i := range v { r[len(v)-1-i] = v[i] }; return r`;
    return [
      [`append((${type})(${value}), *new(${type.slice(2)}))`],
      [through(reversed), "the reverse order is returned"],
    ];
  }
  if (type === "error" && value === "nil") return [["error(struct{ error }{})"]];
  return [
    [
      value === "nil" && type.startsWith("*")
        ? `new(${type.slice(1)})`
        : `func(${type}) (zero ${type}) { return }(${value})`,
    ],
  ];
}

function changedResults(func: SyntaxNode): Edit[] {
  const result = func.child("result");
  const types = (result?.type === "parameter_list" ? result.parts : result ? [result] : []).flatMap((each) => {
    if (each.type !== "parameter_declaration") return each.text;
    return Array<string>(Math.max(1, each.parts.length - 1)).fill(each.child("type")?.text ?? "");
  });
  return resultsOf(func)
    .filter(({ parts }) => parts.length === types.length)
    .flatMap(({ parts }) => parts.map((node, at) => ({ node, type: types[at] ?? "" })))
    .filter(({ node }) => node.kind !== "function")
    .flatMap(({ node, type }) => otherValues(node.text, type).map(([text, how]) => changedResult(node, text, how)));
}

export const mutation: Mutation = {
  isInert: () => false,
  conditionAt(node) {
    const isBareCase = node.type === "expression_case" && !node.parent?.child("value");
    return node.kind === "branch" ? conditionOf(node) : isBareCase ? node.child("value")?.parts[0] : undefined;
  },
  // Go refuses a variable that is no longer used.
  forced: ({ text }, value) => (value ? `(true || (${text}))` : `(false && (${text}))`),
  isDroppable: ({ type, kind, parts, parent }) =>
    /^(block|statement_list|\w+_case)$/.test(parent?.type ?? "") &&
    (/^(assignment|break|continue|inc|dec)_statement$/.test(type) ||
      (kind === "statement" && parts[0]?.kind === "call" && !parts[0].text.startsWith("panic("))),
  dropped: ({ text }) => `if false { ${text} }`,
  failing: "if true { panic(0) }",
  operatorsOf: (node) =>
    node.kind === "binary" || /^(assignment|inc|dec)_statement$/.test(node.type)
      ? node.children.filter(({ named }) => !named)
      : [],
  editsAt(node) {
    if (node.kind === "function") return changedResults(node);
    const isList = /^(slice|map)_type$/.test(node.parent?.child("type")?.type ?? "");
    return node.type === "literal_value"
      ? droppedParts(node.parts.filter(({ kind }) => isList || kind === "pair"))
      : [];
  },
  ...switching,
};
