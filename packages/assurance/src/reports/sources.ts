import type { Finding } from "@counterfoil/core";
import { noteEvidenceIndex } from "../evidence/evidence-index.js";
import type { ObservationRecord } from "../evidence/record.js";
import type { OpenSpec } from "../open.js";

export interface EvidenceSources {
  /** From `readObservations`. Without it, every obligation is `not_run`. */
  record?: ObservationRecord | undefined;
  /** Relative to the root. It is noted, and never counted. */
  evidenceIndex?: string | undefined;
}

/** The key that tells a report's reader which evidence was left out. It is absent when none was offered. */
export function evidenceFindings(
  { root }: OpenSpec,
  { record, evidenceIndex }: EvidenceSources,
): { evidence_findings?: Finding[] } {
  if (!record && evidenceIndex === undefined) return {};
  const index = evidenceIndex === undefined ? [] : [noteEvidenceIndex(root, evidenceIndex)];
  return { evidence_findings: [...(record?.findings ?? []), ...index] };
}
