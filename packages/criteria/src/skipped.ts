// A criterion that no reader takes would be left out of every count, so whatever looks like one is listed.
import { oneLine } from "@counterfoil/core/internal";
import { type Block, sectionAt, wholeText } from "./markdown.js";
import type { Criterion, Skipped } from "./model.js";
import { announcesCriteria, REQUIREMENT, SCENARIO } from "./vocabulary.js";

/** `FR-7: …`, and not a sentence that opens with an id. */
const OPENING_ID = /^\[?((?:N?FR|SC|TR|AC|REQ)-?\d+(?:\.\d+)*[A-Za-z]?)(?![\w-])\]?(\s*[:：(–—]|\s-\s)?/;
/** `Requirement 3`, `Scenario: Empty cart`. */
const [REQUIREMENT_HEADING, SCENARIO_HEADING] = [REQUIREMENT, SCENARIO].map(
  (label) => new RegExp(`^(?:${label})(?:\\s*[:：]\\s*\\S|\\s+\\d)`, "iu"),
) as [RegExp, RegExp];
const STEPS = /\bwhen\b.*\bthen\b/i;
/** `WHEN it is empty THEN …`, `THE cart SHALL …`, `Given a cart, when …, then …`. */
const RULE =
  /^(?:\d+\.\d+\S* )?(?:(?:WHEN|IF|WHILE|WHERE|GIVEN|THE)\b.*\b(?:SHALL|THEN)\b|Given\b.*\b[Ww]hen\b.*\b[Tt]hen\b)/;

export function skippedIn(blocks: Block[], criteria: readonly Criterion[]): Skipped[] {
  const [lines, ids] = [new Set(criteria.map(({ line }) => line)), new Set(criteria.map(({ id }) => id))];
  const holdsOne = ({ line, text, inner }: Block): boolean =>
    text.split("\n").some((_, at) => lines.has(line + at)) || inner.some(holdsOne);
  const hasUnreadId = ({ text, bold, kind }: Block) => {
    const [, id, mark] = OPENING_ID.exec(text) ?? [];
    return id !== undefined && !ids.has(id) && (mark !== undefined || bold !== undefined || kind === "heading");
  };
  const isPartOfOne = (block: Block) => criteria.some(({ text }) => text.includes(oneLine(block.text)));

  const search = (some: Block[]): Block[] =>
    some.flatMap((block, at) => {
      if (lines.has(block.line)) return [];
      if (block.kind === "heading") {
        const body = sectionAt(some, at);
        const promises =
          hasUnreadId(block) ||
          (REQUIREMENT_HEADING.test(block.text) && block.level > 1) ||
          (SCENARIO_HEADING.test(block.text) && STEPS.test(wholeText(...body)));
        // The heading of a requirement's criteria may be as deep as its own.
        const next = some[at + 1 + body.length];
        const own = next && announcesCriteria(next) ? [...body, ...sectionAt(some, at + 1 + body.length)] : body;
        const isEmpty = !own.some(holdsOne) && (promises || (announcesCriteria(block) && body.length > 0));
        return isEmpty && !isPartOfOne(block) ? block : [];
      }
      const looksLikeOne = !holdsOne(block) && (hasUnreadId(block) || RULE.test(wholeText(block)));
      return looksLikeOne && !isPartOfOne(block) ? block : search(block.inner);
    });
  return search(blocks).map(({ text, line }) => ({ text: oneLine(text), line }));
}
