import type { TestSite } from "../language.js";
import type { Parsed, SyntaxNode } from "../node.js";
import { itemsOf, marksTest, wordsOf } from "./attributes.js";

function testsIn(list: SyntaxNode, modules: string[]): TestSite[] {
  return itemsOf(list).flatMap(({ node, attributes }) => {
    const [name, body] = [node.child("name"), node.child("body")];
    if (!name || !body) return [];
    const names = [...modules, name.text];
    if (node.type === "mod_item") return testsIn(body, names);
    if (node.type !== "function_item" || !attributes.some(marksTest)) return [];
    return {
      node,
      names,
      substance: [...attributes, ...node.parts.filter((part) => part !== name && part.type !== "visibility_modifier")],
      skipped: attributes.some((attribute) => /^ignore\b/.test(wordsOf(attribute))),
    };
  });
}

export const tests = ({ root }: Parsed) => testsIn(root, []);
