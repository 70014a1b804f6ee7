import { changedResult, droppedParts, type Mutation } from "../mutation.js";
import type { SyntaxNode } from "../node.js";
import { conditionOf, resultsOf } from "../shapes.js";
import { switching } from "./switch.js";

/** Other values of a type, each with what it is. */
function otherValues(value: string, type: string): [text: string, how?: string][] {
  const [, wrapper, inner = ""] = /^(?:\w+::)*(Option|Result)<\s*([^,]*?)\s*[,>]/.exec(type) ?? [];
  const through = (steps: string) => `({ let mut v: ${type} = ${value}; ${steps} })`;
  if (/^[iu](\d+|size)$/.test(type)) return [[through("v.wrapping_add(1)")]];
  if (/^f(32|64)$/.test(type)) return [[through("v + 1.0")], [through("v + 0.009"), "a fraction more is returned"]];
  if (type === "bool") return [[`(!(${value}))`]];
  if (type === "String")
    return [[through('v + "x"')], [through("v.insert(0, 'x'); v"), "a text with another start is returned"]];
  if (/^&('\w+ )?str$/.test(type)) return [[`(if true { "x" } else { ${value} })`]];
  if (type.startsWith("Vec<")) {
    return [
      [through("v.push(Default::default()); v")],
      [through("v.pop(); v"), "one item fewer is returned"],
      [through("v.reverse(); v"), "the reverse order is returned"],
    ];
  }
  const isPlain = wrapper && !/^(None|Err)\b/.test(value) && !/[<&]/.test(inner);
  const within = isPlain ? otherValues("v", inner).filter(([text]) => !text.includes("Default")) : [];
  if (within.length > 0) return within.map(([text, how]) => [through(`v.map(|v| ${text})`), how]);
  const filled =
    wrapper === "Option" ? (value === "None" ? "Some(Default::default())" : "None") : "Ok(Default::default())";
  return [[`(if true { ${wrapper ? filled : "Default::default()"} } else { ${value} })`]];
}

/** Whether a block stands where a value is needed. It then builds only if it gives one, or jumps away. */
function givesValue(node: SyntaxNode | undefined): boolean {
  const outer = node?.parent;
  if (!outer || /^(expression_statement|(for|while|loop)_expression)$/.test(outer.type)) return false;
  return /^(block|else_clause|if_expression|match_(arm|block|expression))$/.test(outer.type) ? givesValue(outer) : true;
}

export const mutation: Mutation = {
  // The number in `pair.0` is a name.
  isInert: ({ type, role }) =>
    type === "token_tree" || type === "extern_modifier" || (type === "integer_literal" && role === "field"),
  conditionAt(node) {
    const condition = node.kind === "branch" || node.type === "match_pattern" ? conditionOf(node) : undefined;
    return condition?.type.startsWith("let_") ? undefined : condition;
  },
  // Rust warns of a variable that is no longer used.
  forced: ({ text }, value) => (value ? `(true || (${text}))` : `(false && (${text}))`),
  isDroppable({ kind, parts: [inner], text, parent }) {
    if (kind !== "statement" || !text.endsWith(";")) return false;
    if (/^(break|continue)_expr/.test(inner?.type ?? "")) return !givesValue(parent);
    return /^(call|try|assignment|compound_assignment)_expr/.test(inner?.type ?? "");
  },
  dropped: ({ text }) => `if false { ${text} }`,
  failing: "if true { panic!() }",
  operatorsOf: (node) =>
    node.kind === "binary" || (/^(compound_assignment|range)_expr/.test(node.type) && node.children.at(-1)?.named)
      ? node.children.filter(({ named }) => !named)
      : [],
  editsAt(node) {
    // An array's length is part of its type, and a vector's is not.
    if (node.type === "array_expression")
      return node.children.some(({ type }) => type === ";") || !node.text.startsWith("vec!")
        ? []
        : droppedParts(node.parts);
    const type = node.kind === "function" && node.child("return_type")?.text;
    const results = type ? resultsOf(node).filter(({ kind }) => kind !== "function") : [];
    return results.flatMap((each) =>
      otherValues(each.text, type || "").map(([text, how]) => changedResult(each, text, how)),
    );
  },
  ...switching,
};
