import { type Block, sections, wholeText } from "../../markdown.js";
import type { Format } from "../../model.js";
import { skippedIn } from "../../skipped.js";
import { announcesCriteria, REQUIREMENT, SCENARIO } from "../../vocabulary.js";

const HOME = /(^|\/)openspec\/(changes\/[^/]+\/)?specs\/(.+\/)?spec\.md$/;
const REQUIREMENT_LABEL = new RegExp(`^(?:${REQUIREMENT})\\s*[:：]\\s*`, "iu");
const SCENARIO_LABEL = new RegExp(`^(?:${SCENARIO})\\s*\\d*\\s*[:：]\\s*`, "iu");
const ANY_LABEL = /^[^:：]{1,30}[:：]\s*/;
const STEPS = /\bWHEN\b.*\bTHEN\b/i;
/** The parts of a change. */
const REMOVED = /^(?:removed\b|移除|删除|刪除|削除)/i;
const RENAMED = /^(?:renamed\b|重命名)/i;

const part = (blocks: Block[], title: RegExp) =>
  sections(blocks, ({ level, text }) => level === 2 && title.test(text)).flatMap(({ body }) => body);

/** Without the parts that say what is no longer required. */
function inForce(blocks: Block[]): Block[] {
  const gone = new Set([...part(blocks, REMOVED), ...part(blocks, RENAMED)]);
  return blocks.filter((block) => !gone.has(block));
}

/** A change names a requirement by its heading, which it may quote in a list. */
const nameIn = (text: string) =>
  text
    .replace(/^`?#*\s*/, "")
    .replace(ANY_LABEL, "")
    .replace(text.startsWith("`") ? /`$/ : "", "");

export const openSpec: Format = {
  name: "openspec",
  home: HOME,
  aside: /(^|\/)openspec\/(changes\/archive\/|(?!(changes\/[^/]+\/)?specs\/(.+\/)?spec\.md$))/,
  read({ path, blocks, isAtHome }) {
    const isRequirement = (text: string) => REQUIREMENT_LABEL.test(text) || (isAtHome && ANY_LABEL.test(text));
    const requirements = sections(inForce(blocks()), ({ level, text }) => level === 3 && isRequirement(text));
    const found = requirements.flatMap((requirement) => {
      const group = nameIn(requirement.heading.text);
      const isTranslated = !REQUIREMENT_LABEL.test(requirement.heading.text);
      return sections(requirement.body, (each) => each.level === 4 && each.text !== "").map(({ heading, body }) => {
        const text = wholeText(...body);
        const name = heading.text.replace(isTranslated ? ANY_LABEL : SCENARIO_LABEL, "") || heading.text;
        const isSure = name !== heading.text || (STEPS.test(text) && !announcesCriteria(heading));
        return { isSure, criterion: { id: name, name, group, text, line: heading.line } };
      });
    });
    // OpenSpec counts every such heading. Another format may have them too, so away from home one must be a scenario.
    return HOME.test(path) || found.some(({ isSure }) => isSure) ? found.map(({ criterion }) => criterion) : [];
  },
  skipped({ blocks }, criteria) {
    // What a requirement says above its scenarios is theirs to show.
    const lines = new Set(criteria.map(({ line }) => line));
    const shown = sections(blocks(), ({ level }) => level === 3).filter(({ body }) =>
      body.some(({ line }) => lines.has(line)),
    );
    const prose = new Set(shown.flatMap(({ body }) => body).filter(({ kind }) => kind !== "heading"));
    return skippedIn(
      inForce(blocks()).filter((block) => !prose.has(block)),
      criteria,
    );
  },
  removes: ({ blocks }) =>
    part(blocks(), REMOVED)
      .filter(({ kind, level, text }) => level === 3 || (kind === "item" && /^`?###/.test(text)))
      .map(({ text }) => nameIn(text)),
};
