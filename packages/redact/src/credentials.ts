import { placedSecrets } from "./contexts.js";
import { keyBlocks } from "./key-blocks.js";
import { looksRandom } from "./looks.js";
import { namedValues } from "./named-values.js";
import type { Finder } from "./spans.js";
import { shapedTokens } from "./tokens.js";

export interface Credential {
  start: number;
  end: number;
  /** What gave it away: a token's shape, a private key's armour, or the name or place of a random value. */
  evidence: "shape" | "key_block" | "context";
}

/** Code and addresses are often given secret names, and are not themselves secret. */
const isDrawn = (value: string) =>
  /^[\w+/=~!@#$%^&*.-]{12,}$/.test(value) &&
  /\d/.test(value) &&
  !/^[A-Za-z_]\w*(\.\w+)+$/.test(value) &&
  looksRandom(value);

/** The secrets that are sure enough to accuse a text of holding. A redactor masks these, and much that is doubtful. */
export function findCredentials(text: string): Credential[] {
  const by = (finder: Finder, evidence: Credential["evidence"]) =>
    [...finder(text)].filter(([start, end]) => start < end).map(([start, end]) => ({ start, end, evidence }));
  const inContext = [...by(namedValues, "context"), ...by(placedSecrets, "context")];
  return [
    ...by(shapedTokens, "shape"),
    ...by(keyBlocks, "key_block"),
    ...inContext.filter(({ start, end }) => isDrawn(text.slice(start, end))),
  ];
}
