import { documentCodes } from "@counterfoil/receipts/internal";
import { type CodeTable, table, tableOfMeanings } from "./model.js";

const RESTORE = "Restore the receipts folder from a copy that you trust, or run the checks again into a new folder.";

/** For the codes whose remedy is not to restore the folder. */
const REMEDIES: Record<string, string> = {
  not_a_receipt: "Name a receipt or a receipts folder. Use counterfoil validate for other documents.",
  receipt_unlisted: "Move the file out of the receipts folder. If it is a receipt, do not trust it.",
  receipt_reencoded: "Keep editors, formatters and git's line-ending conversion away from the receipts folder.",
  no_receipts: "Check the path. If an agent's hooks should have written receipts, run counterfoil doctor.",
  signature_missing: "Write the receipts with --sign.",
  signature_invalid: "Check that --key names the signer's public key. If it does, do not trust the receipt.",
  source_stale: "Run the check again on the current files.",
  source_unknown: "Verify this receipt without --against.",
};

function recordFindings(): CodeTable {
  const { record, ledger } = documentCodes();
  return tableOfMeanings("verify and report", { ...record, ...ledger }, (code) => REMEDIES[code] ?? RESTORE);
}

export const recordTables = (): CodeTable[] => [
  recordFindings(),
  table("verify and report", "limitation", {
    signer_unchecked: [
      "No key was given, so anyone who can write these files could have rewritten them all.",
      "Sign receipts with --sign, and verify them with --key.",
    ],
    source_unchecked: [
      "No folder was given, so the receipts may be about other files than yours.",
      "Pass --against DIR.",
    ],
    tail_unchecked: [
      "The newest receipts could have been removed with their ledger lines, and that would not show.",
      "Keep the head that verify prints somewhere safe, and pass it later with --head.",
    ],
    no_ledger: [
      "Some receipts have no ledger beside them, so their order and completeness were not checked.",
      "Verify the whole receipts folder.",
    ],
    other_tool: [
      "The receipt was written by receipt-evidence, which keeps no file digests and misses some kinds of change.",
    ],
    stated_by_receipt: ["A limitation that another tool's receipt states in its own words."],
  }),
  table("report", "finding", {
    receipt_failed: [
      "A receipt's verdict is fail, and none of its findings is an error.",
      "Read the receipt's detail.",
    ],
    unverified: [
      "A receipt had no change to judge, or no scope and no test command to judge by.",
      "Give the command a scope or a test command.",
    ],
  }),
];
