import { validateAgentRun } from "@counterfoil/agent-run";
import {
  MAX_DOCUMENT_BYTES,
  validateAssuranceReviewAnnotation,
  validateAssuranceSpec,
} from "@counterfoil/assurance/internal";
import { type Finding, readBounded } from "@counterfoil/core/internal";
import { readProductSpec } from "@counterfoil/product-spec";
import type { Validation } from "@counterfoil/receipts";

type Reader = (bytes: Buffer) => { errors: Finding[]; warnings?: Finding[] };

const READERS = {
  "assurance-spec.v1": validateAssuranceSpec,
  "assurance-review.v1": validateAssuranceReviewAnnotation,
  "agent-run.v1": validateAgentRun,
  "product-spec.v1"(bytes) {
    const { errors, executionErrors, warnings } = readProductSpec(bytes);
    // The format allows a spec that no evidence can be tied to; only "spec propose" refuses one.
    const obstacles = executionErrors.map((each): Finding => ({ ...each, severity: "warning" }));
    return { errors, warnings: [...obstacles, ...warnings] };
  },
} satisfies Record<string, Reader>;

export function validateFormat(kind: keyof typeof READERS, path: string): Validation {
  const { errors, warnings = [] } = (READERS[kind] as Reader)(readBounded(path, MAX_DOCUMENT_BYTES));
  return { valid: errors.length === 0, kind, findings: [...errors, ...warnings] };
}
