import type { Calls } from "../calls.js";
import type { Insertion } from "../mutation.js";
import type { SyntaxNode } from "../node.js";
import { nameOf, namesIn, ownerOf, sidesOf } from "../shapes.js";
import { switching } from "./switch.js";

/** `globalThis` is passed along, since under Jest each test file has its own arrays and objects. */
const SUPPORT = `
;function __cfc(id, self, given, call) { var on = __cfs(); if (on && on.calls) on.calls.enter(id, self, given, call, globalThis); }
function __cfp(id) { var on = __cfs(); if (on && on.calls) on.calls.pass(id); }
function __cfw(id, name, hasSelf, inner) {
  if (!inner.name) Object.defineProperty(inner, "name", { value: name });
  return new Proxy(inner, {
    apply: function (_, self, given) {
      __cfc(id, hasSelf ? self : undefined, given, function (own, all) { return Reflect.apply(inner, own, all); });
      return Reflect.apply(inner, self, given);
    },
  });
}
`;

const has = (node: SyntaxNode, word: string) => node.children.some(({ type }) => type === word);
const isConstructor = (func: SyntaxNode) => func.type === "method_definition" && nameOf(func) === "constructor";
const usesThis = (func: SyntaxNode) =>
  func.type !== "arrow_function" && func.walk().some(({ type }) => type === "this");

/** After any directive, such as "use strict". */
function atStart(block: SyntaxNode, text: string): Insertion[] {
  const [first] = block.parts;
  return [{ at: first?.kind === "statement" && first.parts[0]?.kind === "string" ? first.end : block.start + 1, text }];
}

/** An expression that calls a declared function again, on `__s` and with the list `__a`. */
function callOf(func: SyntaxNode, name: string): string {
  if (isConstructor(func)) return "new new.target(...__a)";
  if (func.type !== "method_definition") return `new.target ? new ${name}(...__a) : ${name}.apply(__s, __a)`;
  return has(func, "get") ? `__s.${name}` : has(func, "set") ? `void (__s.${name} = __a[0])` : `__s.${name}(...__a)`;
}

function isExported(func: SyntaxNode): boolean {
  const exports = (node: SyntaxNode) =>
    node.type === "export_statement" ||
    (node.kind === "assignment" && /^(module\.)?exports\b/.test(sidesOf(node).target?.text ?? ""));
  // What is set on an object, such as a prototype, goes wherever that object goes.
  if (func.ancestors().some(exports) || (func.parent && sidesOf(func.parent).target?.kind === "member")) return true;
  const holder = func.ancestors().findLast(({ kind }) => kind === "class" || kind === "assignment");
  const name = nameOf(holder ?? func) ?? "";
  const isOutside = (node: SyntaxNode) => !node.contains(func) && (node.kind === "function" || node.kind === "class");
  return (
    func
      .ancestors()
      .at(-1)
      ?.walk((node) => !isOutside(node)) ?? []
  )
    .filter(exports)
    .flatMap((node) => node.walk((each) => !isOutside(each)).filter(({ kind }) => kind === "identifier"))
    .some((node) => namesIn(node).has(name));
}

export const calls: Calls = {
  watch(func, id) {
    const [name = "", body] = [nameOf(func), func.child("body")];
    if (!/_(declaration|definition)$/.test(func.type))
      return [
        { at: func.start, text: `__cfw(${id}, ${JSON.stringify(name)}, ${usesThis(func)}, ` },
        { at: func.end, text: ")" },
      ];
    if (!body || func.child("name")?.kind !== "identifier") return [];
    const self = calls.selfOf(func)
      ? func.type === "method_definition"
        ? "this"
        : "new.target ? void 0 : this"
      : "void 0";
    return atStart(body, `;__cfc(${id}, ${self}, arguments, (__s, __a) => ${callOf(func, name)});`);
  },
  point: (block, id) => atStart(block, `;__cfp(${id});`),
  support: (root) => [...switching.support(root).insertions, { at: root.end, text: SUPPORT }],
  isPublic: (func) =>
    ![nameOf(func), ownerOf(func)].some((name) => /^[_#]/.test(name ?? "")) &&
    !func.children.some(({ type, text }) => type === "accessibility_modifier" && text !== "public") &&
    isExported(func),
  defaultsOf: (func) =>
    (func.child("parameters")?.parts ?? []).flatMap((parameter, at): [number, SyntaxNode][] => {
      const value =
        parameter.child("right") ?? parameter.child("value") ?? (parameter.type === "optional_parameter" && parameter);
      return value ? [[at, value]] : [];
    }),
  selfOf: (func) =>
    !isConstructor(func) && (func.type === "method_definition" || usesThis(func)) ? "this" : undefined,
  roleOf: (func) =>
    isConstructor(func) ? "constructor" : has(func, "get") ? "property" : has(func, "static") ? "static" : undefined,
};
