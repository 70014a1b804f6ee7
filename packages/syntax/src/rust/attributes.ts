import type { SyntaxNode } from "../node.js";

export interface Item {
  node: SyntaxNode;
  attributes: SyntaxNode[];
}

/** An attribute without its brackets and spaces, such as `cfg(test)`. */
export const wordsOf = (attribute: SyntaxNode) => attribute.parts[0]?.text.replace(/\s/g, "") ?? "";

export const marksTest = (attribute: SyntaxNode) =>
  /^(\w+::)*(test|rstest|test_case|quickcheck|\w+_test)(\(|$)/.test(wordsOf(attribute));

/** Whether a `cfg` condition, given as its tokens, can hold only in a test build. */
function needsTest(tokens: SyntaxNode[]): boolean {
  return tokens.some(({ text }, at) => {
    const next = tokens[at + 1];
    if (text === "all" && next) return needsTest(next.children);
    return text === "test" && next?.text !== "=";
  });
}

export function marksTestOnly(attribute: SyntaxNode): boolean {
  const condition = wordsOf(attribute).startsWith("cfg(") && attribute.parts[0]?.child("arguments");
  return condition ? needsTest(condition.children) : marksTest(attribute);
}

/** The items of a file or a block, each with the attributes that the grammar puts before it. */
export function itemsOf(list: SyntaxNode): Item[] {
  const items: Item[] = [];
  let attributes: SyntaxNode[] = [];
  for (const node of list.parts) {
    if (node.type === "attribute_item") attributes.push(node);
    else {
      items.push({ node, attributes });
      attributes = [];
    }
  }
  return items;
}
