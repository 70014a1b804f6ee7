// Ids as people write them in prose, and as they must spell them in a function's name.
import { REQUIREMENT } from "../vocabulary.js";

export interface Mention {
  /** Equal for all spellings of one id. */
  key: string;
  written: string;
  /** Where it starts in the line. */
  at: number;
  /** It may be no citation at all, so it is not reported if it fits nothing. */
  isTentative?: boolean;
  /** It counts only right after the name of a spec. */
  needsSpec?: boolean;
  /** A title such as "default" fits by chance, unless the test was made from a Gherkin scenario. */
  isOneWord?: boolean;
}

const LONGEST_RANGE = 100;
const NUMBERED = /^(.*?[A-Za-z])[-_ ]?(\d+(?:[.-]\d+)*[A-Za-z]?)$/;
const DOTTED = "\\d+\\.\\d+(?:\\.\\d+)*[a-z]?(?![\\w%])";
const RANGE = "\\s*(?:[-–—~]|\\.{2,3}|…|to|through)\\s*";
const AND = "(?:\\s*\\([^()]{0,80}\\))?\\s*(?:[,，、;/&+]|and)\\s*(?:and\\s+)?";
const CUE = `(?<![a-z])(?:${REQUIREMENT}|reqs?|acs?|criteri(?:on|a)|validates|verifies|covers)`;
const DOTTED_LIST = new RegExp(
  `${CUE}[\\s*_:：.#(["'-]*(${DOTTED}(?:(?:${RANGE}|${AND}|["'], *["'])${DOTTED})*)`,
  "giu",
);
/** `checkout#2.3`, or `checkout/2.3`, after a cue. */
const QUALIFIED = new RegExp(
  `${CUE}[\\s*_:：("']+[\\w.-]*[a-z][\\w.-]*(?:[#/:]| )\\s*(${DOTTED}(?:(?:${RANGE}|${AND})${DOTTED})*)`,
  "giu",
);
const IN_IDENTIFIER = /(?:(?<![a-z])req|Req)(?:uirements?)?_?(\d+)_(\d+)(?!\d)/g;
const OPENS_TITLE = /^(\d+\.\d+):|\[(\d+\.\d+)\]/g;

const lettersOf = (text: string) => text.replace(/[^A-Za-z\d]/g, "").toUpperCase();
const numberKey = (number: string) =>
  number
    .replace(/[-_]/g, ".")
    .replace(/\b0+(?=\d)/g, "")
    .toLowerCase();

/** Undefined for an id that is only words, such as a scenario's name. */
export function keyOf(id: string): string | undefined {
  if (/^\d+(\.\d+)+[a-z]?$/.test(id)) return numberKey(id);
  if (!/^[A-Za-z][\w.-]*( \d[\d.]*)?$/.test(id)) return undefined;
  const [, prefix, number = ""] = NUMBERED.exec(id) ?? [];
  if (prefix) return `${lettersOf(prefix)} ${numberKey(number)}`;
  return /^[A-Z\d]+(-[A-Z\d]+)+$/.test(id) ? lettersOf(id) : undefined;
}

/** The numbers of a list such as `1.1, 2.3-2.5`, with each range written out. */
function expand(list: string): string[] {
  const numbers: string[] = [];
  const pattern = new RegExp(`(${RANGE})?(?:[A-Za-z][A-Za-z-]*)?(\\d+(?:[._]\\d+)*[A-Za-z]?)`, "g");
  for (const [, range, number = ""] of list.replace(/\([^()]*\)/g, "").matchAll(pattern)) {
    const [[, head, from] = [], [, otherHead, to] = []] = [numbers.at(-1) ?? "", number].map(
      (each) => /^(.*?)(\d+)$/.exec(each) ?? [],
    );
    if (range && from && head === otherHead && Number(to) - Number(from) <= LONGEST_RANGE) {
      for (let each = Number(from) + 1; each < Number(to); each++)
        numbers.push(head + String(each).padStart(from.length, "0"));
    }
    numbers.push(number);
  }
  return numbers;
}

/** Finds the ids in a line of text that look like some of these. */
export class IdScanner {
  readonly #keys: Set<string>;
  readonly #hasDotted: boolean;
  readonly #prefixed: RegExp | undefined;
  readonly #worded: RegExp | undefined;

  constructor(ids: readonly string[]) {
    const keyed = ids.filter(keyOf);
    this.#keys = new Set(keyed.flatMap((id) => keyOf(id) ?? []));
    this.#hasDotted = keyed.some((id) => /^\d/.test(id));
    const anyOf = (some: string[]) =>
      [...new Set(some)]
        .sort((a, b) => b.length - a.length)
        .map((each) => each.split(/[^A-Za-z\d]+/).join("[-_]?"))
        .join("|");
    const prefixes = anyOf(keyed.flatMap((id) => NUMBERED.exec(id)?.[1] ?? []));
    const words = anyOf(keyed.filter((id) => /^[A-Za-z]/.test(id) && !NUMBERED.test(id)));
    const number = "\\d+(?:[._]\\d+)*(?:[a-z](?![a-z]))?";
    const more = `${RANGE}(?:${prefixes})-?${number}|(?:\\.{2,3}|[–~/]|, ?(?=0)|-(?=0))${number}`;
    this.#prefixed = prefixes ? new RegExp(`(${prefixes})([-_ ]?#?)(${number}(?:${more})*)`, "gi") : undefined;
    this.#worded = words ? new RegExp(`(?<![a-z\\d])(?:${words})(?![a-z\\d]|-[a-z\\d])`, "gi") : undefined;
  }

  /** In a name, where a language forbids hyphens and dots, spelling is freer than in a comment. */
  scan(line: string, isName: boolean): Mention[] {
    const prefixed = this.#prefixedIn(line, isName);
    const worded = [...(this.#worded ? line.matchAll(this.#worded) : [])]
      .filter(([written]) => isName || written === written.toUpperCase())
      .map(({ 0: written, index: at }) => ({ key: lettersOf(written), written, at }));
    const dotted = this.#hasDotted ? dottedIn(line, isName) : [];
    // `AC 1.2` may be a requirement's criterion, or one of a list that counts `AC-1` onwards.
    const isSpent = ({ key }: Mention) => !this.#keys.has(key) && dotted.some((each) => key.endsWith(` ${each.key}`));
    const isTaken = ({ key }: Mention) =>
      prefixed.some((each) => this.#keys.has(each.key) && each.key.endsWith(` ${key}`));
    return [...prefixed.filter((each) => !isSpent(each)), ...worded, ...dotted.filter((each) => !isTaken(each))];
  }

  #prefixedIn(line: string, isName: boolean): Mention[] {
    return [...(this.#prefixed ? line.matchAll(this.#prefixed) : [])].flatMap((match) => {
      const { 1: prefix = "", 2: joint = "", 3: list = "", index: at } = match;
      const [before, isCapital] = [line[at - 1] ?? "", prefix === prefix.toUpperCase()];
      const startsWord = !/[A-Za-z\d]/.test(before) || (isName && /[a-z\d]/.test(before) && /^[A-Z]/.test(prefix));
      if (!startsWord || (!isCapital && (joint.includes(" ") || (!isName && joint !== "-")))) return [];
      return expand(list).map((number) => {
        const keyFor = (each: string) => `${lettersOf(prefix)} ${numberKey(each)}`;
        // In `test_fr_001_2_items` the 2 is no part of the id, nor is the A in `TestFR001AList`.
        const shorter = isName ? [number.replace(/_\d+[a-z]?$/, ""), number.replace(/_.*|[A-Z]$/, "")] : [];
        const meant = [number, ...shorter].find((each) => this.#keys.has(keyFor(each))) ?? number;
        return {
          key: keyFor(meant),
          written: prefix + joint + meant,
          at,
          isTentative: !joint.includes("-") && (!isName || prefix.length === 1),
        };
      });
    });
  }
}

function dottedIn(line: string, isName: boolean): Mention[] {
  const lists = (pattern: RegExp, isTentative: boolean) =>
    [...line.matchAll(pattern)].flatMap(({ 0: whole, 1: list = "", index }) =>
      expand(list).map((written) => ({
        key: numberKey(written),
        written,
        at: index + whole.lastIndexOf(list),
        isTentative,
      })),
    );
  const cited = lists(DOTTED_LIST, false);
  const qualified = lists(QUALIFIED, true).filter(({ at }) => !cited.some((each) => each.at === at));
  const named = (isName ? [...line.matchAll(IN_IDENTIFIER), ...line.matchAll(OPENS_TITLE)] : []).map((match) => {
    const written = match.slice(1).filter(Boolean).join(".");
    return { key: numberKey(written), written, at: match.index, isTentative: !/req/i.test(match[0]) };
  });
  return [...cited, ...qualified.map((each) => ({ ...each, needsSpec: true })), ...named];
}
