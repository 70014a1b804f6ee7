import {
  type Alternative,
  type Edit,
  type Form,
  givenAt,
  type Insertion,
  type Mutation,
  rangeOf,
  type Site,
} from "../mutation.js";
import type { SyntaxNode } from "../node.js";

/** Declared as functions, which exist before any line of the file has run, even in a circle of imports. */
export const SUPPORT = `
;function __cf(first, count) { var on = __cfs(); return on ? on.at(first, count) : 0; }
function __cfv(id, value, given) { var on = __cfs(); return on ? on.pass(id, value, given) : value; }
function __cfs() { return __cfs.on || (__cfs.on = typeof process === "object" && process.counterfoilSwitch || typeof self === "object" && self.counterfoilSwitch); }
function __cfi(value) { return value; }
`;

/** A statement that began with a bracket would continue the one before it. */
const opening = (node: SyntaxNode) => (node.enclosing("statement")?.start === node.start ? "__cfi(" : "(");

function choice(alternatives: Alternative[]) {
  const others = alternatives.slice(0, -1).flatMap((each) => [`__cf(${each.id}, 1) ? (`, each, ") : "]);
  return [`__cf(${rangeOf(alternatives)}) ? (`, ...others, "(", alternatives.at(-1) ?? "", ")) : ("];
}

const expression: Form = (node, alternatives) => ({ before: [opening(node), ...choice(alternatives)], after: ["))"] });
const attribute: Form = (_, alternatives) => ({ before: ["{", ...choice(alternatives)], after: [")}"] });
const passing: Form = (node, [first]) => ({ before: [` __cfv(${first?.id}, (`], after: [`), [${givenAt(node)}])`] });
const statement: Form = (_, all) => ({ before: [`{ if (!__cf(${rangeOf(all)})) { `], after: [" } }"] });
const element: Form = (_, all) => ({ before: [`...(__cf(${rangeOf(all)}) ? [] : [`], after: ["])"] });
const property: Form = (_, all) => ({ before: [`...(__cf(${rangeOf(all)}) ? {} : {`], after: ["})"] });
/** The text of an element becomes a string, so it cannot be left where it stands. */
const text: Form = (node, all) => ({
  before: [`{__cf(${rangeOf(all)}) ? ${JSON.stringify(all[0]?.text)} : ${JSON.stringify(node.text)}/*`],
  after: ["*/}"],
});

/** Brackets inside a chain would cut its `?.` short, or call a method with no `this`. */
function wholeChain(node: SyntaxNode): SyntaxNode {
  const { parent, role } = node;
  const isLink = parent && /^(object|function|constructor|property)$/.test(role ?? "");
  const mustWiden = role !== "object" || node.text.includes("?.");
  return (isLink && mustWiden) || parent?.type === "non_null_expression" ? wholeChain(parent) : node;
}

function siteOf({ node, change, replacement, end }: Edit): Site | undefined {
  if (change) return { node, form: passing };
  if (replacement === ";") return { node, form: statement };
  if (end !== undefined) return { node, form: node.parent?.type === "array" ? element : property };
  if (node.type === "jsx_text") return node.text.includes("*/") ? undefined : { node, form: text };
  if (node.parent?.type === "jsx_attribute") return /[\\&\n]/.test(node.text) ? undefined : { node, form: attribute };
  return node.ancestors().some(({ type }) => type === "enum_body")
    ? undefined
    : { node: wholeChain(node), form: expression };
}

function probe(node: SyntaxNode, id: number): Insertion[] {
  const body = node.child("body");
  if (!node.parent) return [{ at: node.end, text: `\n;__cf(${id}, 0);` }];
  if (!body) return [];
  if (body.kind !== "block")
    return [
      { at: body.start, text: `(__cf(${id}, 0), ` },
      { at: body.end, text: ")" },
    ];
  const directive = body.parts[0]?.parts[0]?.kind === "string" && body.parts[0].kind === "statement";
  return [{ at: directive ? (body.parts[0]?.end ?? 0) : body.start + 1, text: `;__cf(${id}, 0);` }];
}

const UNCHECKED = "// @ts-nocheck\n";
const afterShebang = (text: string) => (text.startsWith("#!") ? text.indexOf("\n") + 1 : 0);

export const switching: Pick<Mutation, "siteOf" | "probe" | "support" | "lenient"> = {
  siteOf,
  probe,
  support: (root) => ({
    insertions: [
      { at: root.start === 0 ? afterShebang(root.text) : 0, text: UNCHECKED },
      { at: root.end, text: SUPPORT },
    ],
  }),
  lenient: (text) => text.slice(0, afterShebang(text)) + UNCHECKED + text.slice(afterShebang(text)),
};
