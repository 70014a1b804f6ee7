import { isJsonObject } from "@counterfoil/core/internal";
import { readOutline } from "@counterfoil/product-spec";
import { type AssuranceSpecDocument, FRONTMATTER_KEYS, MANDATORY_SECTIONS } from "./model.js";
import { textOf } from "./sections.js";

/** The format's canonical JSON: sorted keys, two-space indents, a final line feed. It is not RFC 8785. */
export function sortedJson(value: unknown): string {
  const sorted = (_: string, each: unknown) =>
    isJsonObject(each) ? Object.fromEntries(Object.entries(each).sort(([a], [b]) => (a < b ? -1 : 1))) : each;
  return `${JSON.stringify(value, sorted, 2)}\n`;
}

export function fencedJson(name: string, value: unknown): string {
  return `\`\`\`${name}\n${sortedJson(value)}\`\`\``;
}

/** Writes the canonical form. All that the author wrote is kept, and in its place. */
export function serializeAssuranceSpec(document: AssuranceSpecDocument): string {
  const frontmatter = [
    "---",
    ...FRONTMATTER_KEYS.map((key) => `${key}: ${JSON.stringify(document.frontmatter[key])}`),
    ...document.unknownFrontmatter.map(({ key, raw }) => `${key}: ${raw}`),
    "---",
  ];
  const mandatory = MANDATORY_SECTIONS.flatMap(({ id, label, block }) => {
    const content = document.sections.find((section) => section.id === id)?.content ?? "";
    if (!block) return [`## ${label}`, content];
    const { before, after } = around(content, block.name);
    return [`## ${label}`, before, fencedJson(block.name, document[block.key]), after];
  });
  const custom = document.customSections.flatMap(({ id, content }) => [`## ${id}`, content]);
  const parts = [frontmatter.join("\n"), document.preamble, ...mandatory, ...custom];
  return `${parts.filter(Boolean).join("\n\n")}\n`;
}

function around(content: string, blockName: string): { before: string; after: string } {
  // The heading keeps a leading "---" in the content from being read as frontmatter.
  const [section] = readOutline(`## section\n${content}`).sections;
  const block = section?.fences.find(({ name }) => name === blockName);
  if (!section || !block) return { before: content, after: "" };
  return {
    before: textOf(section.body.filter(({ number }) => number < block.line)),
    after: textOf(section.body.filter(({ number }) => number > block.endLine)),
  };
}
