import { type Block, sectionAt, sections, wholeText } from "../../markdown.js";
import type { Criterion, Format } from "../../model.js";

const ID = /^\[?([A-Z][A-Z0-9]*(?:-[A-Z][A-Z0-9]*)*-\d+[A-Za-z]?(?:[.-]\d+[a-z]?)*)\]?(?![\w-])[\s:：.–—-]*/;
/** Without the template's bold list item, only these prefixes are sure to be criteria. */
const USUAL_ID = /^((?:N?FR|SC|TR)-?\d+[A-Za-z]?(?:\.\d+)*)(?![\w-])[\s:：.–—-]*/;

const STORY = /^(?:User Story|US)[\s-]*(\d+[a-z]?)\b/i;
const STEPS = /^Given\b.*\bThen\b/i;

const prefixOf = ({ id }: Criterion) => id.replace(/-?\d.*/, "");

function criterionOf(block: Block, pattern: RegExp, below: Block[] = []): Criterion[] {
  const text = wholeText(block, ...below);
  const [opening, id] = pattern.exec(text) ?? [];
  return opening && id ? [{ id, text: text.slice(opening.length), line: block.line, ticked: block.ticked }] : [];
}

/** A list inside a requirement is part of it. One inside an item with no id is a group. */
function boldItems(blocks: Block[]): Criterion[] {
  return blocks.flatMap((block) => {
    const own = block.kind === "item" && block.bold ? criterionOf(block, ID) : [];
    return own.length > 0 ? own : boldItems(block.inner);
  });
}

function otherForms(blocks: Block[], kind: Block["kind"]): Criterion[] {
  return blocks.flatMap((block, at) => {
    if (block.kind !== kind || (kind === "paragraph" && !block.bold)) return [];
    if (kind !== "paragraph") return criterionOf(block, USUAL_ID, kind === "heading" ? sectionAt(blocks, at) : []);
    // Lines with no blank one between them are one paragraph.
    let line = block.line;
    return block.text.split(/\n(?=(?:N?FR|SC|TR)-?\d)/).flatMap((text) => {
      const found = criterionOf({ ...block, text, line }, USUAL_ID);
      line += text.split("\n").length;
      return found;
    });
  });
}

/** A table may also repeat an id, to trace it to tasks or tests. */
function inTables(blocks: Block[], listed: Criterion[]): Criterion[] {
  const [ids, prefixes] = [new Set(listed.map(({ id }) => id)), new Set(listed.map(prefixOf))];
  return blocks
    .filter(({ kind, bold }) => kind === "row" && bold)
    .flatMap((row) => [
      ...criterionOf(row, USUAL_ID),
      ...criterionOf(row, ID).filter((each) => prefixes.has(prefixOf(each))),
    ])
    .filter(({ id }) => !ids.has(id) && ids.add(id));
}

/** The template gives these no id, so they go by their place. */
function acceptanceScenarios(blocks: Block[]): Criterion[] {
  const stepsIn = (some: Block[]) => some.filter((block) => block.kind === "item" && STEPS.test(wholeText(block)));
  const stories = sections(blocks, ({ text }) => STORY.test(text)).map(({ heading, body }) => ({
    label: `Story ${STORY.exec(heading.text)?.[1]} scenario`,
    items: stepsIn(body),
  }));
  const loose = stepsIn(blocks).filter((item) => !stories.some(({ items }) => items.includes(item)));
  return [...stories, { label: "Acceptance scenario", items: loose }].flatMap(({ label, items }) =>
    items.map((item, at) => {
      const id = `${label} ${at + 1}`;
      return { id, name: id, text: wholeText(item), line: item.line, ticked: item.ticked };
    }),
  );
}

export const specKit: Format = {
  name: "spec-kit",
  home: /(^|\/)specs\/[^/]+\/spec\.md$/,
  aside: /(^|\/)(\.specify\/(?!specs\/)|specs\/[^/]+\/(checklists\/|(tasks|plan|research|quickstart)\.md$))/,
  read({ blocks, isAtHome }) {
    const criteria = boldItems(blocks());
    // Summaries and tables of contents repeat ids, so each prefix is taken in one form only.
    for (const kind of ["heading", "paragraph", "item"] as const) {
      const taken = new Set(criteria.map(prefixOf));
      criteria.push(...otherForms(blocks(), kind).filter((each) => !taken.has(prefixOf(each))));
    }
    criteria.push(...inTables(blocks(), criteria));
    const isSpecKit = isAtHome || criteria.some((each) => /^(FR|SC)$/.test(prefixOf(each)));
    if (!isSpecKit) return [];
    const isOwn = ({ text }: Criterion) => !criteria.some((each) => each.text.includes(text));
    return [...criteria, ...acceptanceScenarios(blocks()).filter(isOwn)].sort((a, b) => a.line - b.line);
  },
};
