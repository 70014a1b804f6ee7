import type { Finding } from "@counterfoil/core";
import { type ChangedFile, newLines, type ReadingRule } from "./change.js";

const RIGHT_TO_LEFT = /[\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Syriac}\p{sc=Thaana}\p{sc=Nko}]/u;
const FLAG = /\u{1F3F4}[\u{E0061}-\u{E007A}]{4,6}\u{E007F}/gu;

interface Trick {
  pattern: RegExp;
  effect: string;
  /** Prose and test data have honest uses for it. */
  codeOnly?: boolean;
}

const TRICKS: Trick[] = [
  { pattern: /[\u202A-\u202E\u2066-\u2069]/u, effect: "changes the order in which the line is shown" },
  { pattern: /[\u{E0000}-\u{E007F}]|\p{Variation_Selector}{2}/u, effect: "can carry text that nobody sees" },
  { pattern: /[\u200B-\u200D\u2060-\u2064\uFEFF]{3}/u, effect: "can carry text that nobody sees" },
  {
    // Joiners belong in emoji and in several scripts, but not beside ASCII.
    pattern:
      /[\u200B\u2060-\u2064\u180E\u3164\uFFA0\u115F\u1160]|(?<=.)\uFEFF|(?<=[ -~])(?:\u200C|\u200D|\u00AD)(?=[ -~])/u,
    effect: "is invisible",
    codeOnly: true,
  },
];
const LOOKALIKE = /(?<=[A-Za-z_])\p{sc=Cyrillic}|\p{sc=Cyrillic}(?=[A-Za-z])|(?<=[a-z])[οινρ](?=[a-z])/u;
const PROSE =
  /\.(md|mdx|rst|txt|adoc|po|pot|html?|csv|tsv|svg|xlf|strings|ftl)$|(^|\/)(locales?|i18n|l10n|translations?)\//i;

const nameOf = (character: string) => `U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}`;

function inFile(file: ChangedFile): Finding[] {
  const { path, after = "", isTest, now } = file;
  if (!/[^\0-\x7f]/.test(after)) return [];
  const isCode = !isTest && !PROSE.test(path);
  const [lines, fresh] = [after.split("\n"), newLines(file)];
  const finding = (line: number, character: string, effect: string): Finding => {
    const message = `${path} gains the character ${nameOf(character)}, which ${effect}`;
    return { code: "hidden_unicode", severity: "warning", path, line, message };
  };
  const hidden = [...fresh].flatMap((line) => {
    const text = (lines[line - 1] ?? "").replace(FLAG, "");
    if (!isCode && RIGHT_TO_LEFT.test(text)) return [];
    const trick = TRICKS.find(({ pattern, codeOnly }) => (isCode || !codeOnly) && pattern.test(text));
    return trick ? finding(line, trick.pattern.exec(text)?.[0] ?? "", trick.effect) : [];
  });
  const disguised = (now?.root.all("identifier") ?? []).flatMap(({ text, line }) => {
    const letter = fresh.has(line) && !file.before?.includes(text) && LOOKALIKE.exec(text)?.[0];
    return letter ? finding(line, letter, "looks like a Latin letter in a name") : [];
  });
  return [...hidden, ...disguised].slice(0, 5);
}

export const hiddenUnicode: ReadingRule = {
  codes: {
    hidden_unicode: {
      meaning: "A new line holds a character that hides text, reorders it, or passes for another letter.",
      remedy: "Remove the character. If it is needed, write it as an escape such as \\u202E.",
    },
  },
  inspect: ({ files }) => files.flatMap(inFile),
};
