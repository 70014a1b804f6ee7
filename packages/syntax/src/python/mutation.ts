import { changedResult, droppedParts, type Edit, type Mutation } from "../mutation.js";
import type { SyntaxNode } from "../node.js";
import { bare, conditionOf, nameOf, resultsOf } from "../shapes.js";
import { switching } from "./switch.js";
import { ALTER_ANY, alter, narrowed } from "./values.js";

const altered = (change: string, node: SyntaxNode) => ` (${change})((${node.text}))`;

function isInert(node: SyntaxNode): boolean {
  const { kind, type, parent } = node;
  if (kind === "assignment") return /^__\w+__$/.test(nameOf(node) ?? "");
  if (kind === "branch") return /^if\W*(__name__|(\w+\.)?TYPE_CHECKING)\b/.test(node.text);
  if (kind === "call") return /^(TypeVar|ParamSpec|NewType)$/.test(nameOf(node) ?? "");
  // `f"{x=}"` prints its own text, and the first argument of `cast` is a type.
  if (type === "interpolation") return node.children.some((child) => child.type === "=");
  if (parent?.parts[0] === node && parent.parent?.kind === "call" && nameOf(parent.parent) === "cast") return true;
  const isDocstring = (kind === "string" || type === "concatenated_string") && parent?.kind === "statement";
  return isDocstring || /^(case_pattern|as_pattern_target|format_specifier)$/.test(type);
}

function isDroppable(node: SyntaxNode): boolean {
  if (/^(raise|break|continue|delete)_statement$/.test(node.type)) return true;
  if (node.kind === "return") return node.parts.length === 0;
  const [inner] = node.kind === "statement" ? node.parts : [];
  const done = inner?.type === "await" ? inner.parts[0] : inner;
  if (done?.type !== "assignment") return done?.kind === "call" || done?.type === "augmented_assignment";
  const target = done.child("left");
  const isSetAgain = (other: SyntaxNode) => other.start < node.start && other.text === target?.text;
  // Without its first assignment, a name is only undefined.
  return (
    done.child("right") !== undefined &&
    (target?.kind !== "identifier" || !!node.enclosing("function")?.all("identifier").some(isSetAgain))
  );
}

function editsAt(node: SyntaxNode): Edit[] {
  const { type, parent, parts } = node;
  if (node.kind === "function") {
    const yielded = node
      .walk(({ kind }) => kind !== "function")
      .filter((each) => each.type === "yield" && each.children.length === 2);
    const results = [...resultsOf(node), ...yielded.flatMap((each) => each.parts)].filter(
      (each) => bare(each).kind !== "function",
    );
    return results.map((each) => ({ ...changedResult(each, altered(ALTER_ANY, each)), change: ALTER_ANY }));
  }
  const isData =
    type === "tuple" && parts.length > 2 && /^(comparison_operator|argument_list|assignment)$/.test(parent?.type ?? "");
  const isWritten = (part: SyntaxNode) => !part.type.includes("splat");
  if (node.ancestors().some((each) => each.type === "interpolation")) return [];
  if (isData || type === "list" || type === "dictionary" || (type === "set" && parts.length > 1))
    return droppedParts(parts.filter(isWritten));
  if (type === "argument_list" && parent?.kind === "call" && !parts.some((part) => part.type === "list_splat"))
    return droppedParts(parts.filter((part) => part.type === "keyword_argument"));
  const raised = node.kind === "throw" && parts[0]?.kind === "call" && parts[0].child("function");
  return raised && raised.text !== "Exception" ? [{ node: raised, kind: "constant", replacement: "Exception" }] : [];
}

export const mutation: Mutation = {
  isInert,
  conditionAt: (node) =>
    node.kind === "branch" ? conditionOf(node) : node.type === "if_clause" ? node.parts[0] : undefined,
  forced: (_, value) => (value ? "True" : "False"),
  isDroppable,
  dropped: () => "pass",
  failing: "raise Exception",
  operatorsOf: (node) =>
    node.kind === "binary" || node.type === "augmented_assignment" ? node.children.filter(({ named }) => !named) : [],
  opposites: { in: "not in" },
  editsAt,
  alter,
  altered,
  narrowed,
  ...switching,
};
