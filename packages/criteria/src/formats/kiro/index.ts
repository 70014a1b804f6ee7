import { oneLine } from "@counterfoil/core/internal";
import { type Block, entriesOf, sectionAt, sections, wholeText } from "../../markdown.js";
import type { Criterion, Document, Format } from "../../model.js";
import { skippedIn } from "../../skipped.js";
import { announcesCriteria, criteriaLists, REQUIREMENT } from "../../vocabulary.js";

const BY_WORD = new RegExp(
  `^[^\\p{L}\\d]*(?:(?:${REQUIREMENT}|req|r)[\\s/#.-]*)+(\\d+(?:\\.\\d+)*[a-z]?)(?![a-z\\d])`,
  "iu",
);
/** Such as `FR-1`. Its criteria are `FR-1.1`, `FR-1.2` and so on. */
const BY_ID = /^([A-Z]{2,}-[A-Z]*\d+(?:\.\d+)*)(?![\w-])/;
/** A word in a language that we do not know, or none, and a number. */
const BY_NUMBER = /^\D{0,30}?(\d+(?:\.\d+)*)(?![a-z\d])/i;
const WRITTEN_ID = /^(\d+\.\d+[a-z]?)[.:]?\s+/;

function numberOf({ text }: Block, isAtHome: boolean): string | undefined {
  const patterns = isAtHome ? [BY_WORD, BY_ID, BY_NUMBER] : [BY_WORD];
  return patterns.map((pattern) => pattern.exec(text.normalize("NFKC"))?.[1]).find(Boolean);
}

/** Criteria that carry their whole id, as in `2.1 WHEN …`, with or without a list marker. */
function withWrittenIds(blocks: Block[]): Criterion[] {
  return blocks.flatMap((block) => {
    if (block.kind === "heading") return [];
    let next = block.line;
    const parts = block.text.split(/\n(?=\d+\.\d+[a-z]?[.:]?\s)/);
    return parts.flatMap((part, at) => {
      const line = next;
      next += part.split("\n").length;
      const [opening, id] = WRITTEN_ID.exec(part) ?? [];
      const text = oneLine(
        `${part.slice(opening?.length)} ${at === parts.length - 1 ? wholeText(...block.inner) : ""}`,
      );
      return id ? { id, text, line, ticked: block.ticked } : [];
    });
  });
}

function criteriaOf(requirement: string, list: Block[]): Criterion[] {
  const items = entriesOf(list);
  const numbered = items.filter(({ number }) => number !== undefined);
  const written = withWrittenIds(list);
  if (numbered.length === 0 && written.length > 0) return written;
  // Markdown counts for an author who writes `1.` on every line.
  const isCounted = new Set(numbered.map(({ number }) => number)).size < numbered.length;
  return (numbered.length > 0 ? numbered : items).map((item, at) => ({
    id: `${requirement}.${isCounted ? at + 1 : (item.number ?? at + 1)}`,
    text: wholeText(item),
    line: item.line,
    ticked: item.ticked,
  }));
}

/** Under a heading that we cannot read, a numbered list in a requirement is its criteria. */
function unannouncedList(body: Block[]): Block[] {
  const lists = sections(body, () => true).map((section) =>
    section.body.filter(({ kind, number }) => kind === "item" && number !== undefined),
  );
  return lists.find((list) => list.length > 0) ?? [];
}

function requirementsIn(blocks: Block[], isAtHome: boolean): Criterion[] {
  const numbers = new Map(
    blocks.map((block) => [block, block.level > 1 ? numberOf(block, isAtHome) : undefined] as const),
  );
  const requirements = blocks.flatMap((heading, at) => {
    const number = numbers.get(heading);
    if (number === undefined) return [];
    // A numbered chapter does not own the criteria of the requirements inside it.
    const body = sectionAt(blocks, at);
    // The heading of the criteria may be as deep as the requirement's own.
    const end = at + 1 + body.length;
    const next = blocks[end];
    if (next?.level === heading.level && numbers.get(next) === undefined && announcesCriteria(next))
      body.push(next, ...sectionAt(blocks, end));
    const inner = body.findIndex((block) => numbers.get(block) !== undefined);
    return { heading, number, body: inner < 0 ? body : body.slice(0, inner) };
  });
  const hasAnnounced = requirements.some(({ body }) => criteriaLists(body).length > 0);
  return requirements.flatMap(({ heading, number, body }) => {
    const announced = criteriaLists(body).flat();
    const mayGuess = announced.length === 0 && (!hasAnnounced || numberOf(heading, false) !== undefined);
    return criteriaOf(number, mayGuess ? unannouncedList(body) : announced);
  });
}

const isBugfix = ({ path, text }: Document) =>
  /bugfix\.md$/.test(path) || /^#+ Current Behaviou?r \(Defect\)/im.test(text);

export const kiro: Format = {
  name: "kiro",
  home: /(^|\/)\.kiro\/specs\/.+\/(requirements|bugfix)\.md$/,
  aside: /(^|\/)\.kiro\/(?!specs\/.+\/(requirements|bugfix)\.md$)/,
  read(document) {
    const { blocks, isAtHome } = document;
    // A bugfix's first group describes the defect, which must not hold.
    const wanted = isBugfix(document) ? withWrittenIds(blocks()).filter(({ id }) => !id.startsWith("1.")) : [];
    return wanted.length > 0 ? wanted : requirementsIn(blocks(), isAtHome);
  },
  skipped(document, criteria) {
    const isDefect = ({ text }: Block) => isBugfix(document) && /^1\.\d/.test(text);
    return skippedIn(
      document.blocks().filter((block) => !isDefect(block)),
      criteria,
    );
  },
};
