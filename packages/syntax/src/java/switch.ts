// An edit that keeps its expression's type is switched where it stands. Any other gets a copy of its statement, since a
// choice between two types would convert the original value too.
import { type Alternative, type Edit, type Form, type Mutation, rangeOf, type Site } from "../mutation.js";
import type { SyntaxNode } from "../node.js";
import { runtime, SWITCH } from "./runtime.js";
import { hasModifier } from "./shapes.js";

const on = (alternatives: Alternative[]) => `${SWITCH}.at(${rangeOf(alternatives)}) > 0`;

function choice(alternatives: Alternative[]) {
  const others = alternatives.slice(0, -1).flatMap((each) => [`${on([each])} ? (`, each, ") : "]);
  return [`${on(alternatives)} ? (`, ...others, "(", alternatives.at(-1) ?? "", ")) : ("];
}

const expression: Form = (_, all) => ({ before: ["(", ...choice(all)], after: ["))"] });
/** For a place that takes `i++` or a call, and no other expression. */
const effect: Form = (_, all) => ({ before: [`${SWITCH}.of(`, ...choice(all)], after: ["))"] });
const statement: Form = (_, all) => {
  const others = all.slice(0, -1).flatMap((each) => [`if (${on([each])}) { `, each, " } else "]);
  return { before: [`{ if (${on(all)}) { `, ...others, "{ ", all.at(-1) ?? "", " } } else { "], after: [" } }"] };
};

/** Whether code after an expression may rely on a name that it binds or assigns, which a choice would hide. */
export const bindsName = (node: SyntaxNode): boolean =>
  node
    .walk(({ kind }) => kind !== "function")
    .some(
      (each) =>
        each.type === "assignment_expression" ||
        (each.type === "instanceof_expression" && each.child("right") !== each.parts.at(-1)),
    );

/** A constant must stay one, since a `case` or an annotation may name it. */
function isInConstant(node: SyntaxNode): boolean {
  const declarator = node.ancestors().find(({ type }) => type === "variable_declarator");
  const declaration = declarator?.parent;
  return (
    (declaration?.type === "constant_declaration" || hasModifier(declaration, "final")) &&
    /^([a-z]+|String)$/.test(declaration?.child("type")?.text ?? "") &&
    declarator?.all("call").length === 0 &&
    (declaration?.type !== "local_variable_declaration" || declarator.all("identifier").length === 1)
  );
}

function wholeAround(node: SyntaxNode): Site | undefined {
  for (const each of [node, ...node.ancestors()]) {
    const { kind, role, parent } = each;
    if (kind === "function" || kind === "block") return undefined;
    if (/^(statement|return|throw)$/.test(kind ?? ""))
      return parent?.type === "switch_rule" && kind !== "throw" ? undefined : { node: each, form: statement };
    const isTested = role === "condition" && parent?.kind !== "switch" && parent?.type !== "ternary_expression";
    if (!isTested && (role !== "value" || kind === "collection")) continue;
    const inner = isTested && kind === "brackets" ? (each.parts[0] ?? each) : each;
    return bindsName(inner) ? undefined : { node: inner, form: expression };
  }
  return undefined;
}

function siteOf({ node, kind }: Edit): Site | undefined {
  if (isInConstant(node)) return undefined;
  if (/^(return_value|dropped_\w+)$/.test(kind) || (kind === "operator" && node.kind === "identifier"))
    return wholeAround(node);
  if (/^(assignment|update)_expression$/.test(node.type)) return { node, form: effect };
  return bindsName(node) ? undefined : { node, form: expression };
}

export const switching: Pick<Mutation, "siteOf" | "probe" | "support"> = {
  siteOf,
  probe(node, id) {
    const body = node.kind === "function" && node.type !== "lambda_expression" ? node.child("body") : undefined;
    // `super(…)` must come first.
    const first = body?.parts.find(({ type }) => type === "explicit_constructor_invocation");
    return body ? [{ at: first?.end ?? body.start + 1, text: `${SWITCH}.at(${id}, 0);` }] : [];
  },
  support(root) {
    if (!root.parts.some(({ kind }) => kind === "class")) return { insertions: [] };
    const name = root.parts.find(({ type }) => type === "package_declaration")?.parts.at(-1)?.text;
    return { insertions: [], besides: { [`${SWITCH}.java`]: runtime(name) } };
  },
};
