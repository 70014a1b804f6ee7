// Criteria that have no id are cited by their words.
import { SCENARIO } from "../vocabulary.js";
import type { Mention } from "./ids.js";
import type { Remark } from "./remarks.js";

const BREAK = /[:：;,/|>"`“”()[\]*]|\s[-–—#]+\s|(?<!\p{L})'|'(?!\p{L})|\.\s/u;
const MOST_PHRASES = 24;
const LABEL = new RegExp(`(?<!\\p{L})(?:${SCENARIO})\\s*(?:[:：]\\s*["'“]?|(?<=\\s)["'“])(.+)`, "iu");
const VERB = "validates|verifies|covers";
/** `Scenario: NAME`, `Covers scenario "NAME"` and `Validates: cart / NAME` announce a name. "In this scenario: …" does not. */
const ANNOUNCED = new RegExp(
  `(?<!\\p{L}\\s*)(?:(?:(?:${VERB}|\\w*spec)\\s+)?(?:${SCENARIO}|criterion)\\**\\s*(?:[:：]|(?<=\\s)["'“])|(?:${VERB}|\\w*spec|ac)\\**\\s*[:：(])(.+)`,
  "iu",
);
/** With no colon, all the rest of the line must be the name. */
const OPENS_WITH_VERB = new RegExp(`^\\W*(?:${VERB})\\s`, "iu");
const CUE = new RegExp(
  `(?<!\\p{L})(?:${SCENARIO}|validates|verifies|covers|criterion|(?:spec|ac)\\s*[:(])(?!\\p{L})`,
  "iu",
);
/** Prose may speak of scenarios too, so only a line that opens with the label can cite one that does not exist. */
const OPENS_WITH_LABEL = new RegExp(`^\\W*(?:(?:validates|verifies|covers)\\W+)?(?:${SCENARIO})\\s*[:：]`, "iu");
const OPENING = /^(test)?(scenario|validates|verifies|covers)?/;

/** Equal for a name in prose, in snake case and in camel case. */
export const nameKey = (name: string) =>
  name
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, "");

/** Chinese and Japanese put no spaces between words, which are some two characters long. */
const wordsIn = (text: string) =>
  (text.match(/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]{1,2}|[\p{L}\p{N}]+/gu) ?? []).length;

/**
 * The known names that a line cites. A name must fill a whole phrase, so that "Empty cart" is not found in
 * "Empty cart with a coupon". The shorter a name, the surer its place has to be. A comment must announce the name,
 * since prose may hold the same words by chance.
 */
export function namesCited(
  line: string,
  kind: Remark["kind"],
  nameFor: (key: string) => string | undefined,
): Mention[] {
  const labelled = LABEL.exec(line)?.[1]?.replace(/["'”\s.*/)]+$/, "");
  const announced = kind === "comment" ? ANNOUNCED.exec(line)?.[1] : line;
  if (announced === undefined && !OPENS_WITH_VERB.test(line)) return [];
  const phrases = (announced?.split(BREAK) ?? [line]).map(nameKey).filter(Boolean).slice(0, MOST_PHRASES);
  const found: Mention[] = [];
  for (let from = 0; from < phrases.length; from++) {
    for (let to = phrases.length; to > from; to--) {
      const run = phrases.slice(from, to).join("");
      const key = [run, run.replace(/^test/, ""), run.replace(OPENING, "")].find((each) => nameFor(each) !== undefined);
      const written = key === undefined ? undefined : nameFor(key);
      if (written === undefined) continue;
      const isWhole = from === 0 && to === phrases.length;
      const isSure = labelled || kind === "tag" || (kind === "title" && isWhole);
      const least = isSure ? 1 : kind === "group" && !CUE.test(line) ? 3 : 2;
      if (wordsIn(written) < least || (kind === "tag" && !CUE.test(line.replaceAll("_", " ")))) continue;
      found.push({
        key: `name ${key}`,
        written,
        at: 0,
        isOneWord: kind === "title" && !labelled && wordsIn(written) === 1,
      });
      from = to - 1;
      break;
    }
  }
  return found.length === 0 && labelled && OPENS_WITH_LABEL.test(line)
    ? [{ key: `name ${nameKey(labelled)}`, written: labelled, at: 0 }]
    : found;
}
