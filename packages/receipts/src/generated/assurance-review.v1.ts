// Generated from schemas/ by scripts/generate.mjs. Do not edit.
import type { Schema } from "../shape.js";
import validate from "./validators/assurance-review.v1.js";

export const assuranceReviewAnnotationSchema = validate as Schema<AssuranceReviewAnnotation>;

/**
 * A *.assurance-review.json file: one reviewer's opinion of an exact AssuranceSpec. It grants no authority.
 */
export interface AssuranceReviewAnnotation {
  /**
   * Names this format.
   */
  review_annotation_format_version: "0.1";
  /**
   * Names this review.
   */
  review_id: string;
  /**
   * What wrote it.
   */
  reviewer_tool: string;
  /**
   * When, in UTC.
   */
  reviewed_at: string;
  /**
   * The reviewed spec's id.
   */
  assurance_spec_id: string;
  /**
   * Its revision.
   */
  assurance_spec_revision: number;
  /**
   * SHA-256 of its bytes.
   */
  assurance_spec_digest: string;
  /**
   * The parts that were graded; at least one, none twice.
   *
   * Items: One part.
   */
  targets: {
    /**
     * What kind of part.
     */
    target_type: "document" | "section" | "obligation" | "gate";
    /**
     * The id of the spec, section, obligation or gate.
     */
    target_id: string;
    /**
     * Its grades; at least one, no axis twice.
     *
     * Items: One grade.
     */
    axes: {
      /**
       * The question that was asked.
       */
      axis_key:
        | "subject_fidelity"
        | "criterion_traceability"
        | "risk_coverage"
        | "oracle_adequacy"
        | "falsifier_strength"
        | "seam_reality"
        | "environment_fidelity"
        | "evidence_sufficiency"
        | "verifier_independence"
        | "public_safety"
        | "authority_containment"
        | "feasibility";
      /**
       * The reviewer's answer.
       */
      verdict: "pass" | "warn" | "fail";
      /**
       * What to change.
       */
      suggestion?: string;
      /**
       * Files that the reviewer points to.
       */
      evidence_refs: string[];
    }[];
  }[];
}
