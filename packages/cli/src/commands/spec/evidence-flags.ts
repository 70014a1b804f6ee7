import { type EvidenceSources, readObservations, type Standing } from "@counterfoil/assurance/internal";
import { UsageError } from "@counterfoil/core/internal";
import { loadPublicKey } from "@counterfoil/receipts";
import type { Flags, FlagValues } from "../../frame/command.js";
import { ROOT_FLAG } from "./spec-command.js";

export const RECORD_FLAGS = {
  ...ROOT_FLAG,
  receipts: { value: "DIR", help: "Verify the receipts in this folder, and count their observations" },
  key: { value: "PUB.pem", repeats: true, help: "Require each observation to be signed by one of these keys" },
} as const satisfies Flags;

export const EVIDENCE_FLAGS = {
  ...RECORD_FLAGS,
  "evidence-index": { value: "FILE", help: "Accepted for older command lines; an index never counts as evidence" },
} as const satisfies Flags;

export async function evidenceSources(flags: FlagValues<typeof EVIDENCE_FLAGS>): Promise<EvidenceSources> {
  const { root, receipts, key } = flags;
  if (key && receipts === undefined) throw new UsageError("usage", "--key needs --receipts DIR");
  const record =
    receipts === undefined ? undefined : await readObservations(receipts, { root, keys: key?.map(loadPublicKey) });
  return { record, evidenceIndex: flags["evidence-index"] };
}

export function standingText({ observation = "not_run", freshness, cause }: Partial<Standing>): string {
  const remarks = [freshness === "stale" ? freshness : null, cause].filter(Boolean);
  return remarks.length > 0 ? `${observation} (${remarks.join(", ")})` : observation;
}
