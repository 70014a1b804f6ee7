import { closestName } from "@counterfoil/core/internal";
import type { Line, OutlineSection } from "@counterfoil/product-spec/internal";
import { type Diagnostics, MANDATORY_SECTIONS, type SectionRule } from "./model.js";

/** A mandatory section with fewer words than this, its block aside, gets a warning. */
export const THIN_SECTION_WORD_COUNT = 25;

export interface FoundSection extends OutlineSection {
  rule: SectionRule;
}

export function textOf(lines: Line[]): string {
  const texts = lines.map(({ text }) => text);
  // Only whole blank lines go from the top, since the indent of the first line can matter in Markdown.
  const first = texts.findIndex((text) => text.trim() !== "");
  return texts.slice(first).join("\n").trimEnd();
}

/** Sorts headings into mandatory and custom sections, and checks that the mandatory ones are all there, in order. */
export function sortSections(sections: OutlineSection[], found: Diagnostics) {
  const mandatory: FoundSection[] = [];
  const custom: OutlineSection[] = [];
  const firstLines = new Map<string, number>();
  for (const section of sections) {
    const { label, line } = section;
    const rule = MANDATORY_SECTIONS.find((each) => each.label === label);
    const place = { path: `sections.${rule?.id ?? label}`, line };
    if (rule && (custom.at(-1)?.line ?? 0) > (mandatory.at(-1)?.line ?? 0)) {
      found.error("invalid_section_order", `move custom sections below "## ${label}"`, { path: "sections", line });
    }
    if (firstLines.has(label)) {
      found.error("duplicate_section", `"## ${label}" already stands on line ${firstLines.get(label)}`, place);
    } else if (rule) mandatory.push({ ...section, rule });
    else if (/^custom(-[a-z0-9]+)+$/.test(label)) custom.push(section);
    else if (/^custom-/i.test(label)) {
      found.error("invalid_custom_section_id", `write this heading as "## ${customName(label.slice(7))}"`, place);
    } else found.error("unsupported_section", unsupported(label), place);
    if (!firstLines.has(label)) firstLines.set(label, line);
  }
  checkOrder(mandatory, found);
  return { mandatory, custom };
}

function customName(label: string): string {
  return ["custom", ...(label.toLowerCase().match(/[a-z0-9]+/g) ?? ["notes"])].join("-");
}

function unsupported(label: string): string {
  const labels = MANDATORY_SECTIONS.map((rule) => rule.label);
  const near = closestName(label, labels);
  const own = `use ### for a subsection, or put "## ${customName(label)}" last`;
  const fix = near ? `did you mean "## ${near}"? If not, ${own}` : own;
  return `"## ${label}" is not a section of an AssuranceSpec; ${fix}`;
}

function checkOrder(mandatory: FoundSection[], found: Diagnostics): void {
  let line = 1;
  const inOrder = MANDATORY_SECTIONS.flatMap(({ id, label }) => {
    const section = mandatory.find(({ rule }) => rule.id === id);
    line = section?.line ?? line;
    if (!section) found.error("missing_required_section", `"## ${label}" is missing`, { path: `sections.${id}`, line });
    return section ?? [];
  });
  const index = mandatory.findIndex((section, at) => section !== inOrder[at]);
  const misplaced = mandatory[index];
  if (!misplaced) return;
  const message = `"## ${inOrder[index]?.label}" must come before "## ${misplaced.label}"`;
  found.error("invalid_section_order", message, { path: "sections", line: misplaced.line });
}

export function warnIfThin({ rule, label, line, body, fences }: FoundSection, found: Diagnostics): void {
  const block = fences.find(({ name }) => name === rule.block?.name);
  const narrative = body.filter(({ number }) => !block || number < block.line || number > block.endLine);
  const words = textOf(narrative).match(/[^\s\d`*_#>.()[\]-]+/g) ?? [];
  const place = { path: `sections.${rule.id}`, line };
  if (words.length === 0 || words.join(" ").toLowerCase() === "tbd") {
    found.warn("empty_required_section", `"${label}" has no text; explain the reasoning`, place);
  } else if (words.length < THIN_SECTION_WORD_COUNT) {
    const message = `"${label}" has ${words.length} word(s); explain the reasoning in ${THIN_SECTION_WORD_COUNT} or more`;
    found.warn("thin_required_section", message, place);
  }
}
