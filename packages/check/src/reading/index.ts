import type { Finding, Limitation } from "@counterfoil/core/internal";
import type { ChangeText, Codes } from "./change.js";
import { dependencyAdded } from "./dependency-added.js";
import { errorSwallowed } from "./error-swallowed.js";
import { hiddenUnicode } from "./hidden-unicode.js";
import { secretAdded } from "./secret-added.js";
import { checksSoftened } from "./softened/index.js";
import { testSpecialCased } from "./special-cased/index.js";
import { stubAdded } from "./stub-added.js";
import { readingLimitations } from "./unread.js";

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

/** Looks for cut corners in the text of a change. It runs nothing. Messages are not yet redacted. */
export async function readChange(change: ChangeText): Promise<{ findings: Finding[]; limitations: Limitation[] }> {
  const findings: Finding[] = [];
  for (const rule of RULES) findings.push(...(await rule.inspect(change)));
  return { findings, limitations: readingLimitations(change) };
}
