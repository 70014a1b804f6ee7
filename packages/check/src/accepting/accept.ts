import { dirname, resolve } from "node:path";
import { realLocation, UsageError } from "@counterfoil/core/internal";
import {
  type Acceptance,
  type Cause,
  type CheckReceipt,
  checkStatus,
  loadSigningKey,
  readConfig,
  type WrittenReceipt,
  writeReceipt,
} from "@counterfoil/receipts/internal";
import { createRedactor } from "@counterfoil/redact";
import { findingCodes, isAcceptableById } from "../codes.js";
import { causeWithId, type LastCheckOptions, lastCheck } from "../last-check.js";
import { summarize } from "../wording.js";
import { withAccepted } from "./accepted.js";
import { dropAcceptances, storeAcceptance } from "./store.js";

const MAX_WORDS = 2000;

export interface AcceptOptions extends LastCheckOptions {
  /** From the last check's `extensions.causes`. */
  ids: readonly string[];
  by: string;
  reason: string;
  /** The path of the private key that signed the last check, to sign the new receipt. */
  sign?: string;
}

/**
 * Accepts findings of the last check, for that check and for later ones in this folder. It runs no test, and writes
 * the check's receipt anew with the verdict that follows.
 */
export async function acceptFindings(options: AcceptOptions): Promise<WrittenReceipt<CheckReceipt>> {
  const { dir = ".", ids } = options;
  const config = readConfig(dir);
  const key = options.sign ?? (config.sign && resolve(dir, config.sign));
  const sign = key ? loadSigningKey(key) : undefined;
  const { text } = createRedactor({ patterns: config.redact });
  const [by = "", reason = ""] = (["by", "reason"] as const).map((name) => {
    const words = options[name].trim();
    if (words === "" || words.length > MAX_WORDS)
      throw new UsageError("usage", `--${name} takes from 1 to ${MAX_WORDS} characters`);
    return text(words);
  });
  const last = await lastCheck(options, sign);
  const at = new Date().toISOString();
  const acceptances = ids.map((id): Acceptance => {
    const marks = marksToAccept(last.receipt, causeWithId(last.receipt, id));
    return { schema_version: "counterfoil.acceptance.v1", marks, by, reason, at };
  });
  for (const each of acceptances) storeAcceptance(realLocation(dir), each);

  const { sha256: _, ...before } = last.receipt;
  const after = withAccepted(before, acceptances);
  if (after === before) return last;
  const verdict = { status: checkStatus(after), detail: summarize(after, after.changes) };
  return writeReceipt({ ...after, ...verdict }, { out: dirname(last.path), sign, quotes: dir });
}

function marksToAccept({ findings }: CheckReceipt, { id, marks, findings: places }: Cause): Acceptance["marks"] {
  const refused = places.map((at) => findings[at]?.code ?? "").find((code) => !isAcceptableById(code));
  if (marks && refused === undefined) return marks;
  const remedy = findingCodes()[refused ?? ""]?.remedy ?? "";
  throw new UsageError("not_acceptable", `${id} is ${refused}, which cannot be accepted by its id. ${remedy}`.trim());
}

/** Takes back the acceptances of these findings of the last check. Returns the ids that had one. */
export async function revokeFindings(options: LastCheckOptions & { ids: readonly string[] }): Promise<string[]> {
  const { receipt } = await lastCheck(options);
  return options.ids
    .map((id) => causeWithId(receipt, id))
    .filter(({ marks = [] }) => dropAcceptances(realLocation(options.dir ?? "."), marks) > 0)
    .map(({ id }) => id);
}
