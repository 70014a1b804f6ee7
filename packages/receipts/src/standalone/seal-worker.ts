import { workerData } from "node:worker_threads";
import { sha256Hex } from "@counterfoil/core";
import type { LedgerEntry } from "../generated/ledger-entry.v1.js";
import { receiptDigest } from "../seal.js";
import type { SealWork } from "../seal-helper.js";
import { readStored } from "../verify/stored-file.js";

/** Any nearer, and the main thread would get there before the answer does. */
const LEAD = 8;
const { prefix, entries, reached, sound }: SealWork = workerData;

function isSound({ file, sha256 }: LedgerEntry): boolean {
  try {
    const bytes = readStored(prefix + file);
    if (typeof bytes === "string" || sha256Hex(bytes) !== sha256) return false;
    const receipt: { sha256?: unknown } = JSON.parse(bytes.toString());
    return receiptDigest(receipt) === receipt.sha256;
  } catch {
    return false;
  }
}

entries.forEach((entry, index) => {
  if (index >= Atomics.load(reached, 0) + LEAD && isSound(entry)) Atomics.store(sound, index, 1);
});
