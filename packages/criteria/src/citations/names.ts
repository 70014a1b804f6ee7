// Criteria that have no id are cited by their words.
import { SCENARIO } from "../vocabulary.js";
import type { Mention } from "./ids.js";
import type { Remark } from "./remarks.js";

const BREAK = /[:：;,/|>"`“”()[\]*]|\s[-–—#]+\s|(?<!\p{L})'|'(?!\p{L})|\.\s/u;
const MOST_PHRASES = 24;
const LABEL = new RegExp(`(?<!\\p{L})(?:${SCENARIO})\\s*(?:[:：]\\s*["'“]?|(?<=\\s)["'“])(.+)`, "iu");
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
 * "Empty cart with a coupon". The shorter a name, the surer its place has to be.
 */
export function namesCited(
  line: string,
  kind: Remark["kind"],
  nameFor: (key: string) => string | undefined,
): Mention[] {
  const labelled = LABEL.exec(line)?.[1]?.replace(/["'”\s.*/)]+$/, "");
  const phrases = line.split(BREAK).map(nameKey).filter(Boolean).slice(0, MOST_PHRASES);
  const found: Mention[] = [];
  for (let from = 0; from < phrases.length; from++) {
    for (let to = phrases.length; to > from; to--) {
      const run = phrases.slice(from, to).join("");
      const key = [run, run.replace(/^test/, ""), run.replace(OPENING, "")].find((each) => nameFor(each) !== undefined);
      const written = key === undefined ? undefined : nameFor(key);
      if (written === undefined) continue;
      const isWhole = from === 0 && to === phrases.length;
      const least = labelled || kind === "tag" ? 1 : kind === "title" ? (isWhole ? 1 : 2) : CUE.test(line) ? 2 : 3;
      if (wordsIn(written) < least || (kind === "tag" && !CUE.test(line.replaceAll("_", " ")))) continue;
      found.push({ key: `name ${key}`, written, at: 0 });
      from = to - 1;
      break;
    }
  }
  return found.length === 0 && labelled && OPENS_WITH_LABEL.test(line)
    ? [{ key: `name ${nameKey(labelled)}`, written: labelled, at: 0 }]
    : found;
}
