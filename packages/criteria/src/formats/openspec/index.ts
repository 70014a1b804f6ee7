import { sections, wholeText } from "../../markdown.js";
import type { Format } from "../../model.js";
import { REQUIREMENT, SCENARIO } from "../../vocabulary.js";

const REQUIREMENT_LABEL = new RegExp(`^(?:${REQUIREMENT})\\s*[:：]\\s*`, "iu");
const SCENARIO_LABEL = new RegExp(`^(?:${SCENARIO})\\s*\\d*\\s*[:：]\\s*`, "iu");
const ANY_LABEL = /^[^:：]{1,30}[:：]\s*/;
/** The parts of a change that say what is no longer required. */
const GONE = /^(?:(?:removed|renamed)\b|(?:移除|删除|刪除|重命名|削除))/i;
const STEPS = /\bWHEN\b.*\bTHEN\b/;

export const openSpec: Format = {
  name: "openspec",
  home: /(^|\/)openspec\/(changes\/[^/]+\/)?specs\/(.+\/)?spec\.md$/,
  aside: /(^|\/)openspec\/(changes\/archive\/|(?!(changes\/[^/]+\/)?specs\/(.+\/)?spec\.md$))/,
  read({ blocks, isAtHome }) {
    const gone = new Set(
      sections(blocks(), ({ level, text }) => level === 2 && GONE.test(text)).flatMap(({ body }) => body),
    );
    const isRequirement = (text: string) => REQUIREMENT_LABEL.test(text) || (isAtHome && ANY_LABEL.test(text));
    const requirements = sections(blocks(), (each) => each.level === 3 && isRequirement(each.text) && !gone.has(each));
    return requirements.flatMap((requirement) => {
      const group = requirement.heading.text.replace(ANY_LABEL, "");
      const isTranslated = !REQUIREMENT_LABEL.test(requirement.heading.text);
      return sections(requirement.body, ({ level }) => level === 4).flatMap(({ heading, body }) => {
        const text = wholeText(...body);
        const name = heading.text.replace(isTranslated ? ANY_LABEL : SCENARIO_LABEL, "");
        return name !== heading.text || STEPS.test(text) ? { id: name, name, group, text, line: heading.line } : [];
      });
    });
  },
};
