import { type Block, sectionAt, wholeText } from "../../markdown.js";
import type { Criterion, Format } from "../../model.js";

const ID = /^\[?([A-Z][A-Z0-9]*(?:-[A-Z][A-Z0-9]*)*-\d+[A-Za-z]?(?:[.-]\d+[a-z]?)*)\]?(?![\w-])[\s:：.–—-]*/;
/** Without the template's bold list item, only these prefixes are sure to be criteria. */
const USUAL_ID = /^((?:N?FR|SC|TR)-?\d+[A-Za-z]?(?:\.\d+)*)(?![\w-])[\s:：.–—-]*/;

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
    const isSpecKit = isAtHome || criteria.some((each) => /^(FR|SC)$/.test(prefixOf(each)));
    return isSpecKit ? criteria.sort((a, b) => a.line - b.line) : [];
  },
};
