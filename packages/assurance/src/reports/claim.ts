import { unresolvedFields } from "../design/adequacy.js";
import { weighEvidence } from "../evidence/standing.js";
import type { OpenSpec } from "../open.js";
import { bindingFault, findSubject, lineEndingDrift } from "../subject.js";
import { type EvidenceSources, evidenceFindings } from "./sources.js";

/** Where each obligation stands, on eight separate axes. The claim's text is echoed, never judged. */
export function checkCompletionClaim(spec: OpenSpec, options: EvidenceSources & { claim?: string | undefined } = {}) {
  const admission = spec.document.frontmatter.lifecycle_state;
  const subject = findSubject(spec);
  const drift = bindingFault(spec, subject);
  const evidence = weighEvidence(spec, options.record);
  const obligations = spec.document.obligations.map((obligation) => {
    const unresolved_fields = unresolvedFields(obligation);
    const { observation, freshness, stability, cause, receipt } = evidence.of(obligation);
    return {
      obligation_id: obligation.id,
      title: obligation.title,
      criterion_refs: obligation.criterion_refs,
      axes: {
        admission,
        readiness: unresolved_fields.length > 0 ? "needs_design" : "not_computed",
        observation,
        infrastructure: "not_computed",
        stability,
        freshness: freshness ?? (subject.status === "bound" ? "current" : "stale"),
        disposition: "pending_review",
        exception: "none",
      },
      unresolved_fields,
      ...(options.record && { cause, receipt }),
    };
  });
  return {
    claim: options.claim ?? null,
    claim_evaluated: false,
    admission_state: admission,
    subject_binding: subject.status,
    ...lineEndingDrift(subject),
    obligations,
    ...evidenceFindings(spec, options),
    notes: [
      options.record
        ? "Observations come from the receipts that verify."
        : "No receipts were given, so every obligation is not_run.",
      "Readiness and infrastructure are not computed beyond the design.",
      "With no observation, freshness tells only whether the subject is still the pinned one.",
      "The claim is repeated as given, and not judged.",
      ...(drift ? [drift.message] : []),
    ],
    message: "Whether the work is done is for a person to decide. These axes do not add up to a verdict.",
  };
}
