// The few words that formats are recognised by, in the languages that teams write them in.
import { type Block, sectionAt } from "./markdown.js";

export const REQUIREMENT =
  "requirements?|需求|要求|要件|요구\\s?사항|anforderung(?:en)?|requisitos?|requisiti|requerimientos?|exigences?|требовани[еяй]|вимог[аи]|wymagani[ea]|vereisten?|gereksinim|yêu cầu|persyaratan|krav";

export const SCENARIO =
  "scenario(?: outline)?|场景|場景|情境|シナリオ|시나리오|szenario|escenario|cenário|scénario|сценарий|сценарій|scenariusz|senaryo|kịch bản";

export const ACCEPTANCE_CRITERIA = new RegExp(
  [
    "acceptance[ _-]criteri(?:a|on)",
    "[验驗]收(?:标准|標準|条件|條件|准则|準則)|接受(?:标准|標準)",
    "受け?入れ?(?:基準|条件)|受入(?:れ)?基準",
    "(?:인수|수용|수락|승인|검수|완료) ?(?:기준|조건)",
    "(?:akzeptanz|abnahme)kriterien|acceptatiecriteria|acceptanskriterier|akseptansekriterier",
    "criterios de aceptaci[oó]n|crit[eé]rios de aceit(?:a[cç][aã]o|e)|criteri di accettazione",
    "crit[eè]res d['’]accepta(?:tion|nce)",
    "критерии при[её]мки|критерії прий(?:няття|мання)|kryteria akceptacji|akceptační kritéria",
    "kabul kriterleri|tiêu chí (?:chấp nhận|nghiệm thu)|kriteria penerimaan",
  ].join("|"),
  "iu",
);

/** Room for a number, a translation or a remark beside the words, and not for a sentence about them. */
const LONGEST_REST = 40;

/** Whether a heading, or a line that serves as one, announces acceptance criteria. */
export function announcesCriteria({ kind, text, bold }: Block): boolean {
  const label = text.split("\n").at(-1) ?? "";
  const found = kind === "item" || kind === "row" ? null : ACCEPTANCE_CRITERIA.exec(label);
  if (!found || label.length - found[0].length > LONGEST_REST) return false;
  const [before, after] = [label.slice(0, found.index), label.slice(found.index + found[0].length)];
  if (kind === "heading") return (before.match(/[a-z]{2,}/gi) ?? []).length < 2 || /[(（/]\s*$/.test(before);
  return !/\p{L}/u.test(before) && (bold === label || /^\s*([(（].*[)）])?\s*[:：]?$/.test(after));
}

/** What stands under each announcement of acceptance criteria. */
export function criteriaLists(blocks: Block[]): Block[][] {
  const lists: Block[][] = [];
  let next = 0;
  for (const [at, block] of blocks.entries()) {
    if (at < next || !announcesCriteria(block)) continue;
    const list = block.kind === "heading" ? sectionAt(blocks, at) : itemsAfter(blocks, at);
    lists.push(list);
    next = at + 1 + list.length;
  }
  return lists;
}

function itemsAfter(blocks: Block[], at: number): Block[] {
  let end = at + 1;
  while (blocks[end]?.kind === "item" || blocks[end]?.kind === "row") end++;
  return blocks.slice(at + 1, end);
}
