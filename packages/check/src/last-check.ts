import { createPublicKey } from "node:crypto";
import { existsSync, readdirSync } from "node:fs";
import { join, relative } from "node:path";
import { CounterfoilError, closestName, UsageError } from "@counterfoil/core/internal";
import {
  type Cause,
  type CheckReceipt,
  readConfig,
  receiptsFolderFor,
  type SigningKey,
  verifyReceipts,
  type WrittenReceipt,
} from "@counterfoil/receipts/internal";

export interface LastCheckOptions {
  /** The project's folder. Default: the current one. */
  dir?: string;
  /** The receipts folder. Default: as for a check. */
  out?: string;
}

/** The newest receipt of a check in the receipts folder. With `signer`, it must bear that key's signature. */
export async function lastCheck(
  { dir = ".", out }: LastCheckOptions = {},
  signer?: SigningKey,
): Promise<WrittenReceipt<CheckReceipt>> {
  const folder = out ?? (relative(".", receiptsFolderFor(dir, readConfig(dir))) || ".");
  let last: WrittenReceipt<CheckReceipt> | undefined;
  const keys = signer && [{ id: signer.id, publicKey: createPublicKey(signer.privateKey) }];
  const paths = existsSync(join(folder, "ledger.jsonl"))
    ? readdirSync(folder).filter((name) => name.endsWith(".json"))
    : [];
  const verified =
    paths.length > 0 &&
    (await verifyReceipts(
      paths.map((name) => join(folder, name)),
      {
        keys,
        onReceipt({ kind, path }, document) {
          if (kind === "check.v1") last = { path, receipt: document as CheckReceipt };
        },
      },
    ));
  if (!last || !verified)
    throw new CounterfoilError("no_check", `there is no receipt of a check in ${folder}; run counterfoil check first`);
  const fault = verified.findings.find(({ severity, path }) => severity === "error" && path === last?.path);
  if (fault) throw new CounterfoilError("no_check", `${last.path} does not verify (${fault.message}); check again`);
  return last;
}

/** Throws a `UsageError` for an id that the check did not give. */
export function causeWithId({ extensions }: CheckReceipt, typed: string): Cause {
  const { causes = [] } = extensions ?? {};
  const [cause, twin] = causes.filter(({ id }) => id === typed.trim().toLowerCase());
  if (cause && !twin) return cause;
  const near = twin
    ? undefined
    : closestName(
        typed,
        causes.map(({ id }) => id),
      );
  const advice = near ? `did you mean ${near}?` : "an id changes with the lines behind its finding, so check again";
  throw new UsageError("unknown_finding", `the last check has no one finding with the id "${typed}"; ${advice}`);
}
