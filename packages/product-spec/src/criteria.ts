import type { Criterion, Faults } from "./model.js";
import type { ProseCriteria } from "./prose-criteria.js";

/** Picks the criteria that evidence is tied to. Errors in `faults` are those that keep the spec from being executable. */
export function chooseCriteria(prose: ProseCriteria, fenced: Criterion[], faults: Faults): Criterion[] {
  if (prose.identified.length === 0 && fenced.length > 0) {
    for (const line of prose.unidentified) {
      faults.warn(
        "unidentified_list_item",
        line,
        "this item has no id, so it is read as a note on the fenced criteria",
      );
    }
    return fenced;
  }

  const firstLines = new Map<string, number>();
  for (const { id, text, line } of prose.identified) {
    const first = firstLines.get(id);
    if (text === "") faults.error("empty_acceptance_criterion", line, `${id} has no text; say what must be true`);
    if (first === undefined) firstLines.set(id, line);
    else faults.error("duplicate_acceptance_criterion_id", line, `${id} is already used on line ${first}; renumber it`);
  }
  const freeIds = unusedIds(prose.identified, fenced);
  for (const line of prose.unidentified) {
    const message = `the criterion on line ${line} has no id; start it with one, as in "- **${freeIds.next().value}:** …"`;
    faults.error("missing_acceptance_criterion_id", line, message);
  }
  for (const { id, line } of fenced.filter((criterion) => !firstLines.has(criterion.id))) {
    faults.warn(
      "fenced_criterion_unused",
      line,
      `${id} gets no obligation, because the prose criteria take precedence`,
    );
  }
  return prose.identified;
}

/** What the author may take for a criterion, or for part of one, though it will get no obligation. */
export function warnOfUnread({ labels, cutOff }: ProseCriteria, itemIds: string[], faults: Faults): void {
  const known = new Set(itemIds);
  const familyOf = (id: string) => id.slice(0, id.indexOf("-"));
  const families = new Set(["AC", ...itemIds.map(familyOf)]);
  for (const { id, line } of labels.filter(({ id }) => !known.has(id) && families.has(familyOf(id)))) {
    const message = `${id} gets no obligation; if it is a criterion, make it an item of its own, as in "- **${id}:** …"`;
    faults.warn("criterion_not_read", line, message);
  }
  for (const line of cutOff) {
    faults.warn(
      "criterion_not_read",
      line,
      "this line is no part of the criterion above it; indent it if it should be",
    );
  }
}

/** Ids in the author's own numbering, for messages to suggest. */
function* unusedIds(prose: Criterion[], fenced: Criterion[]): Generator<string, never> {
  const used = new Set([...prose, ...fenced].map(({ id }) => id));
  const [, prefix = "AC-", digits = "1"] = /^(.*-)(\d{1,9})$/.exec(prose.at(-1)?.id ?? "") ?? [];
  for (let number = Number(digits); ; number++) {
    const id = prefix + String(number).padStart(digits.length, "0");
    if (!used.has(id)) yield id;
  }
}
