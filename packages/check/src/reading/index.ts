import { extname } from "node:path/posix";
import type { Finding, Limitation } from "@counterfoil/core";
import { languageOf } from "@counterfoil/syntax";
import { type ChangeText, type Codes, isProduct } from "./change.js";
import { dependencyAdded } from "./dependency-added.js";
import { errorSwallowed } from "./error-swallowed.js";
import { hiddenUnicode } from "./hidden-unicode.js";
import { secretAdded } from "./secret-added.js";
import { checksSoftened } from "./softened/index.js";
import { testSpecialCased } from "./special-cased/index.js";
import { stubAdded } from "./stub-added.js";

const RULES = [
  testSpecialCased,
  checksSoftened,
  stubAdded,
  errorSwallowed,
  secretAdded,
  hiddenUnicode,
  dependencyAdded,
];

export const READING_CODES: Codes = Object.assign({}, ...RULES.map(({ codes }) => codes));

const OTHER_SOURCE =
  /^\.(java|kts?|scala|groovy|clj|c|h|cc|cpp|cxx|hpp|cs|fs|m|mm|swift|rb|php|pl|pm|lua|exs?|erl|hs|ml|dart|r|jl|zig|nim|vue|svelte|sol)$/i;

function limitationsOf({ files, unread = [] }: ChangeText): Limitation[] {
  const written = files.filter((file) => file.after !== undefined && isProduct(file));
  const extensions = [...new Set(written.map(({ path }) => extname(path)).filter((each) => OTHER_SOURCE.test(each)))];
  const unparsed = written
    .filter(({ path, now }) => languageOf(path) && (!now || now.hasErrors))
    .map(({ path }) => path);
  const missed = "so special cases, stubs, swallowed errors and untested logic in them can go unseen";
  return [
    { code: "no_grammar", names: extensions.sort(), message: "There is no grammar for these files" },
    { code: "source_unparsed", names: unparsed, message: "These files did not parse in full" },
    { code: "change_unread", names: unread, message: "These files are too large or too many to read" },
  ]
    .filter(({ names }) => names.length > 0)
    .map(({ code, names, message }) => ({ code, message: `${message}, ${missed}: ${names.slice(0, 20).join(", ")}.` }));
}

/** Looks for cut corners in the text of a change. It runs nothing. Messages are not yet redacted. */
export async function readChange(change: ChangeText): Promise<{ findings: Finding[]; limitations: Limitation[] }> {
  const findings: Finding[] = [];
  for (const rule of RULES) findings.push(...(await rule.inspect(change)));
  return { findings, limitations: limitationsOf(change) };
}
