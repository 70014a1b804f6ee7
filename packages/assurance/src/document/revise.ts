import { isDeepStrictEqual } from "node:util";
import { readOutline } from "@counterfoil/product-spec";
import { type AssuranceSpecDocument, FRONTMATTER_KEYS, MANDATORY_SECTIONS } from "./model.js";
import { sortedJson } from "./serialize.js";

/**
 * `text`, which reads as `before`, edited to read as `after`. They may differ in the frontmatter's values, in the JSON
 * blocks, and by what is added to custom sections. Every other line stays as it was written.
 */
export function reviseAssuranceSpec(text: string, before: AssuranceSpecDocument, after: AssuranceSpecDocument): string {
  const lines = text.split(/(?<=\n|\r(?!\n))/);
  const newline = /\r\n?|\n/.exec(text)?.[0] ?? "\n";
  const asSaved = (added: string) => added.replaceAll("\n", newline);
  const { sections } = readOutline(text);

  for (const key of FRONTMATTER_KEYS.filter((each) => before.frontmatter[each] !== after.frontmatter[each])) {
    const at = lines.findIndex((line) => new RegExp(`^\\s*${key}\\s*:`).test(line));
    lines[at] = lines[at]?.replace(/(:\s*)[^\s#]+/, (_, colon) => colon + JSON.stringify(after.frontmatter[key])) ?? "";
  }
  for (const { label, block } of MANDATORY_SECTIONS) {
    if (!block || isDeepStrictEqual(before[block.key], after[block.key])) continue;
    const fences = sections.filter((each) => each.label === label).flatMap((each) => each.fences);
    const fence = fences.find(({ name }) => name === block.name);
    if (fence) lines.fill("", fence.line, fence.endLine - 1)[fence.line] = asSaved(sortedJson(after[block.key]));
  }
  for (const { id, content } of after.customSections) {
    const earlier = before.customSections.find((each) => each.id === id);
    if (earlier?.content === content) continue;
    const body = earlier ? sections.find(({ label }) => label === id)?.body : undefined;
    const at = (body?.findLast((line) => line.text.trim() !== "")?.number ?? lines.length) - 1;
    const added = earlier ? content.slice(earlier.content.length + 1) : `\n## ${id}\n\n${content}`;
    lines[at] += asSaved(`${/[\r\n]$/.test(lines[at] ?? "") ? "" : "\n"}${added}\n`);
  }
  return lines.join("");
}
