import { documentCodes } from "@counterfoil/receipts/internal";
import { type CodeTable, tableOfMeanings } from "./model.js";
import { SPEC_FORMAT_CODES } from "./spec-formats.js";

const REMEDY =
  "Correct the document at the place that the message names. If a program wrote it, have the program write it again.";

/** The faults that `validate` finds: in any document, and then in each format that has codes of its own. */
export function documentTables(): CodeTable[] {
  const { common, kinds } = documentCodes();
  const formats = Object.entries({ ...kinds, ...SPEC_FORMAT_CODES }).sort(([a], [b]) => a.localeCompare(b, "en"));
  return [["any document", common] as const, ...formats].map(([format, meanings]) =>
    tableOfMeanings(`validate, in ${format}`, meanings, () => REMEDY),
  );
}
