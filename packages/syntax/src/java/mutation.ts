import { changedResult, droppedParts, type Edit, type Mutation } from "../mutation.js";
import type { SyntaxNode } from "../node.js";
import { argumentsOf, bare, conditionOf, nameOf, receiverOf, resultsOf, sidesOf } from "../shapes.js";
import { hasModifier, simpleName } from "./shapes.js";
import { bindsName, switching } from "./switch.js";

/** A method holds at most 64 KB of code, which the switches of a long table would pass. */
const MOST_ELEMENTS = 16;
const LOGGER = /^(\w+\.)*_?(log|logger)$/i;

/** Other values of a type, each with what it is. */
function otherValues(value: string, declared: string): [text: string, how?: string][] {
  const type = declared.endsWith("]") ? "[]" : simpleName(declared);
  const all = "java.util.LinkedList::new, java.util.LinkedList::addFirst, java.util.LinkedList::addAll";
  const rest = (kind: string) => `(${value}).stream().skip(1).collect(java.util.stream.Collectors.to${kind}())`;
  if (/^(int|long|Integer|Long)$/.test(type)) return [[`(${value}) + 1`]];
  if (/^(byte|short|char)$/.test(type)) return [[`(${type}) ((${value}) + 1)`]];
  if (/^(float|double)$/i.test(type))
    return [[`(${value}) + 1`], [`(${value}) + 0.009f`, "a fraction more is returned"]];
  if (/^boolean$/i.test(type)) return [[`!(${value})`]];
  if (/^(String|CharSequence)$/.test(type)) return [[`(${value}) + "x"`], [`"x" + (${value})`]];
  if (value === "null") return [];
  if (/^Big(Decimal|Integer)$/.test(type)) return [[`(${value}).add(java.math.${type}.ONE)`]];
  if (type === "Optional") return [["java.util.Optional.empty()", "an empty value is returned"]];
  if (type === "Map") return [["new java.util.HashMap<>()", "an empty map is returned"]];
  if (type === "[]") return [[`java.util.Arrays.copyOf(${value}, 0)`, "an empty array is returned"]];
  if (type === "Set") return [[rest("Set"), "one element fewer is returned"]];
  if (type !== "List" && type !== "Collection") return [["null", "null is returned"]];
  return [
    [rest("List"), "one element fewer is returned"],
    [`(${value}).stream().collect(${all})`, "the reverse order is returned"],
  ];
}

function changedResults(method: SyntaxNode): Edit[] {
  const type = method.child("type")?.text ?? "";
  return resultsOf(method).flatMap((node) =>
    otherValues(node.text, type).map(([text, how]) => changedResult(node, text, how)),
  );
}

/** `throw new Refused("why")` becomes an error of no particular class. */
function vaguerError(statement: SyntaxNode): Edit[] {
  const [node] = statement.parts;
  if (node?.type !== "object_creation_expression" || nameOf(node) === "RuntimeException") return [];
  const [message] = argumentsOf(node);
  const replacement = `new RuntimeException(${message ? `"" + (${message.text})` : ""})`;
  return [
    { node, kind: "return_value", replacement, description: `another error is thrown in place of ${nameOf(node)}` },
  ];
}

/** A number that is worked out may leave by no `return`: in an error, say, or from a lambda, whose type is not written. */
function offByOne(declarator: SyntaxNode): Edit[] {
  const [node, declaration] = [declarator.child("value"), declarator.parent];
  const isWhole = /^(int|long)$/.test(declaration?.child("type")?.text ?? "") && !declarator.child("dimensions");
  return node && isWhole && declaration?.type === "local_variable_declaration" && !node.type.endsWith("_literal")
    ? [{ node, kind: "constant", replacement: `(${node.text}) + 1` }]
    : [];
}

/** Whether the compiler insists on an assignment, as the first value of a local variable or a final field. */
function isInsisted(assignment: SyntaxNode): boolean {
  if (assignment.child("operator")?.type !== "=" || sidesOf(assignment).target?.kind === "index") return false;
  const name = nameOf(assignment);
  const blanks = (assignment.enclosing("class")?.all("assignment") ?? []).filter(
    (each) => each.type === "variable_declarator" && !each.child("value") && nameOf(each) === name,
  );
  return blanks.some(({ parent }) => parent?.type !== "field_declaration" || hasModifier(parent, "final"));
}

const joinsText = (node: SyntaxNode): boolean =>
  node.type === "string_literal" ||
  (node.child("operator")?.type === "+" && node.parts.some((part) => joinsText(bare(part))));

export const mutation: Mutation = {
  isInert(node) {
    const { parent } = node;
    const call = node.kind === "statement" ? node.parts[0] : undefined;
    return (
      node.type === "switch_label" ||
      (node.kind === "boolean" &&
        /^(for|while|do)_/.test((parent?.kind === "loop" ? parent : parent?.parent)?.type ?? "")) ||
      (node.kind === "assignment" && nameOf(node) === "serialVersionUID") ||
      (parent?.kind === "collection" && parent.children.indexOf(node) > 2 * MOST_ELEMENTS) ||
      (call?.kind === "call" && LOGGER.test(receiverOf(call)?.text ?? ""))
    );
  },
  conditionAt: (node) => (node.kind === "branch" ? conditionOf(node) : undefined),
  forced: (condition, value) => (bindsName(condition) ? condition.text : `${value}`),
  isDroppable({ kind, parts: [core], parent }) {
    if (kind !== "statement" || !core || parent?.type === "switch_rule") return false;
    return core.kind === "assignment" ? !isInsisted(core) : !bindsName(core);
  },
  // The compiler still sees which errors it can throw.
  dropped: ({ text }) => `{ if (false) ${text} }`,
  failing: "if (true) throw new Error();",
  operatorsOf: (node) =>
    /^(binary|assignment|update)_expression$/.test(node.type) &&
    !(node.kind === "binary" && bindsName(node)) &&
    !joinsText(node.kind === "assignment" ? (sidesOf(node).value ?? node) : node)
      ? node.children.filter(({ named }) => !named)
      : [],
  editsAt(node) {
    if (node.type === "method_declaration") return changedResults(node);
    if (node.kind === "throw") return vaguerError(node);
    if (node.type === "variable_declarator") return offByOne(node);
    const isList = node.type === "method_invocation" && /^((List|Set|Stream)\.of|Arrays\.asList)\(/.test(node.text);
    // The last one has no comma to take along.
    return isList && nameOf(node)?.match(/^(of|asList)$/) ? droppedParts(argumentsOf(node).slice(0, -1)) : [];
  },
  ...switching,
};
