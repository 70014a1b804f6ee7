import { KINDS } from "./kinds/index.js";
import { COMMON_CODES } from "./kinds/kind.js";
import { LEDGER_CODES } from "./ledger-chain.js";
import { RECORD_CODES } from "./verify/model.js";

type Meanings = Record<string, string>;

/** The meaning of each code that validation and verification can give. `kinds` is keyed by the name of a schema. */
export function documentCodes(): {
  common: Meanings;
  kinds: Record<string, Meanings>;
  ledger: Meanings;
  record: Meanings;
} {
  const kinds = Object.fromEntries(KINDS.flatMap(({ name, codes }) => (codes ? [[name, codes]] : [])));
  return { common: COMMON_CODES, kinds, ledger: LEDGER_CODES, record: RECORD_CODES };
}
