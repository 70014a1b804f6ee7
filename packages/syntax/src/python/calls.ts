// `__cfw__` and `__cfp__` are built in to each Python of a run.
import type { Calls } from "../calls.js";
import type { SyntaxNode } from "../node.js";
import { nameOf, ownerOf, statementsOf } from "../shapes.js";
import { indentOf } from "./switch.js";

const isDecorated = (func: SyntaxNode, name: RegExp) =>
  func.parent?.parts.some(({ type, text }) => type === "decorator" && name.test(text)) === true;

export const calls: Calls = {
  watch(func, id) {
    const indent = indentOf(func);
    const isWatched = func.type === "function_definition" && indent !== undefined;
    return isWatched ? [{ at: func.start, text: `@__cfw__(${id})\n${indent}` }] : [];
  },
  point(block, id) {
    const [first] = statementsOf(block);
    if (!first || first.kind === "case") return [];
    const indent = indentOf(first);
    return [{ at: first.start, text: `__cfp__(${id})${indent === undefined ? "; " : `\n${indent}`}` }];
  },
  support: () => [],
  isPublic: (func) => ![nameOf(func), ownerOf(func)].some((name) => /^_(?!_.*__$)/.test(name ?? "")),
  defaultsOf: (func) =>
    (func.child("parameters")?.parts ?? []).flatMap((parameter): [string, SyntaxNode][] => {
      const [name, value] = [parameter.child("name"), parameter.child("value")];
      return name && value ? [[name.text, value]] : [];
    }),
  selfOf: (func) => (ownerOf(func) && !isDecorated(func, /staticmethod/) ? 0 : undefined),
  roleOf(func) {
    if (/^__(init|new)__$/.test(nameOf(func) ?? "")) return "constructor";
    if (isDecorated(func, /property$/)) return "property";
    return isDecorated(func, /(static|class)method/) ? "static" : undefined;
  },
};
