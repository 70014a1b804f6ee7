import { decodeText } from "@counterfoil/core/internal";

export interface Line {
  text: string;
  /** From 1. */
  number: number;
}

export interface Fence {
  /** What follows the opening marker, such as `json`. */
  name: string;
  /** The numbers of the opening and closing lines. */
  line: number;
  endLine: number;
  body: Line[];
}

export interface OutlineSection {
  label: string;
  /** The heading's line; 0 for the text above the first heading. */
  line: number;
  body: Line[];
  fences: Fence[];
}

export interface Outline {
  /** Undefined unless the document opens with lines between two `---`. */
  frontmatter: Line[] | undefined;
  preamble: OutlineSection;
  sections: OutlineSection[];
}

const FENCE = /^\s*(`{3,}(?!`)(?=[^`]*$)|~{3,})(.*)$/s;
const HEADING = /^##[ \t]+(?=\S)/;
const SPEC_BLOCK = /^(product|assurance)spec-/;

/** Cuts a spec into its frontmatter, `##` sections and code fences, whatever its line endings. */
export function readOutline(source: string | Uint8Array): Outline {
  const whole = decodeText(source);
  const lines = whole.split(/\r\n?|\n/).map((text, index) => ({ text, number: index + 1 }));
  const isRule = (line: Line | undefined) => line?.text.trimEnd() === "---";
  const opening = lines.findIndex(({ text }) => text.trim() !== "");
  const closing = isRule(lines[opening]) ? lines.findIndex((line, index) => index > opening && isRule(line)) : -1;

  const preamble: OutlineSection = { label: "", line: 0, body: [], fences: [] };
  const sections: OutlineSection[] = [];
  const fenceAt = fenceReader(lines);
  let fencedUntil = 0;
  for (const line of lines.slice(closing + 1)) {
    const current = sections.at(-1) ?? preamble;
    const isFenced = line.number <= fencedUntil;
    if (!isFenced && HEADING.test(line.text)) {
      sections.push({ label: line.text.slice(2).trim(), line: line.number, body: [], fences: [] });
      continue;
    }
    current.body.push(line);
    const fence = isFenced ? undefined : fenceAt(line);
    if (fence) current.fences.push(fence);
    fencedUntil = fence?.endLine ?? fencedUntil;
  }
  return { frontmatter: closing < 0 ? undefined : lines.slice(opening + 1, closing), preamble, sections };
}

/** A fence that is never closed counts as text, so that one slip does not hide every section below it. */
function fenceReader(lines: Line[]): (opening: Line) => Fence | undefined {
  const searchedUntil = new Map<string, number>();
  return (opening) => {
    const [, marker, name = ""] = FENCE.exec(opening.text) ?? [];
    if (marker === undefined || opening.number <= (searchedUntil.get(marker) ?? 0)) return undefined;
    let index = opening.number;
    for (; index < lines.length; index++) {
      const [, other, rest = ""] = FENCE.exec(lines[index]?.text ?? "") ?? [];
      if (!other?.startsWith(marker)) continue;
      if (SPEC_BLOCK.test(rest.trim())) break;
      if (rest.trim() !== "") continue;
      return { name: name.trim(), line: opening.number, endLine: index + 1, body: lines.slice(opening.number, index) };
    }
    searchedUntil.set(marker, index);
    return undefined;
  };
}
