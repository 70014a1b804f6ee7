import { languageOf } from "@counterfoil/syntax";
import type { ChangeEvidence, Evidence } from "../../evidence/evidence.js";
import { isGenerated, isProduct } from "../../reading/change.js";
import { firstUnparsedLine, isSourceCode } from "../../reading/unread.js";
import type { Found } from "../rule.js";
import { isEdited, isTestData } from "./test-files.js";

const MAX_NAMED = 50;

const undecided = (path: string, what: string, line?: number): Found => ({
  code: "test_undecided",
  severity: "warning",
  path,
  ...(line && { line }),
  message: `${path} ${what}`,
});

/** Changed files that people wrote, and that the rules could not read where they changed. */
export function unreadFiles({ text: { files, unread = [] } }: ChangeEvidence): Found[] {
  const tooLarge = unread
    .filter((path) => !isGenerated(path))
    .map((path) => undecided(path, "was not read, because it or the whole change is too large"));
  const unparsed = files.flatMap((file) => {
    const { path, before, after, now, isTest } = file;
    const isCode = isTest ? !isTestData(path) && !isGenerated(path, after) : isProduct(file);
    if (!isCode || !languageOf(path) || after === undefined) return [];
    if (!now || (before !== undefined && !file.old))
      return undecided(path, "was not parsed, because it is too long or too deep, or the change has too many files");
    const line = firstUnparsedLine(file);
    return line ? undecided(path, "changed in code that does not fit our grammar, so that was not judged", line) : [];
  });
  const all = [...tooLarge, ...unparsed];
  const message = `and ${all.length - MAX_NAMED} more changed file(s) were not read or parsed`;
  return all.length > MAX_NAMED
    ? [...all.slice(0, MAX_NAMED), { code: "test_undecided", severity: "warning", message }]
    : all;
}

/** Old tests that were edited in a language that has no grammar. */
export function editsWithoutGrammar({ text }: Evidence): Found[] {
  return text.files
    .filter(({ path, isTest }) => isTest && !languageOf(path) && isSourceCode(path) && !isTestData(path))
    .filter((file) => file.before !== undefined && file.after !== undefined && isEdited(file))
    .map(({ path }) =>
      undecided(path, "was edited, and there is no grammar with which to see if its tests got weaker"),
    );
}
