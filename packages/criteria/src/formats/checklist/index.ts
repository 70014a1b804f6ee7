import { entriesOf, wholeText } from "../../markdown.js";
import type { Criterion, Format } from "../../model.js";
import { criteriaLists } from "../../vocabulary.js";

/** An id is set off by bold, brackets or punctuation, so that "UTF-8 is accepted" has none. */
const LABEL =
  /^[[(]?(#\d+|[A-Z][A-Z0-9]*(?:-[A-Z]+)*[- ]?\d+(?:\.\d+)*[a-z]?|\d+\.\d+)(?![\w-])([\])]?\s*[:：.–—-]\s|[\])：]|)\s*/;

export const checklist: Format = {
  name: "checklist",
  read({ blocks }) {
    const items = criteriaLists(blocks())
      .flatMap(entriesOf)
      .filter(({ text }) => text !== "");
    const all = items.map((item) => {
      const text = wholeText(item);
      const [opening = "", id = "", mark] = LABEL.exec(text) ?? [];
      const isLabel = id !== "" && (mark !== "" || item.bold?.startsWith(id) || /^(#|AC)/.test(id));
      return { item, id: isLabel ? id : undefined, text: isLabel ? text.slice(opening.length) : text };
    });
    // A table may repeat an id, to track the work on it.
    const labelled = all.filter(
      ({ item, id }, at) => item.kind !== "row" || !id || all.findIndex((each) => each.id === id) === at,
    );
    // Beside written ids, a counted one could be taken for another item's.
    const mayCount = labelled.every(({ id }) => !id || !/^(#|AC)/.test(id));
    return labelled.map(({ item: { line, ticked }, id, text }, at): Criterion => {
      const tags = id?.startsWith("#") ? [`AC-${id.slice(1)}`] : undefined;
      return { id: id ?? (mayCount ? `AC-${at + 1}` : text), text, line, name: text, tags, ticked };
    });
  },
};
