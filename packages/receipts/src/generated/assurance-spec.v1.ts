// Generated from schemas/ by scripts/generate.mjs. Do not edit.
import type { Schema } from "../shape.js";
import validate from "./validators/assurance-spec.v1.js";

export const assuranceSpecDataSchema = validate as Schema<AssuranceSpecData>;

/**
 * The data in a *.assurance-spec.md file: its seven frontmatter keys and its seven JSON blocks. Counterfoil reports a key that is not listed here as a warning, and keeps it on a rewrite.
 */
export interface AssuranceSpecData {
  /**
   * The required frontmatter keys.
   */
  frontmatter: {
    /**
     * Names this format.
     */
    assurance_spec_format_version: "0.1";
    /**
     * Stays the same across revisions.
     */
    assurance_spec_id: string;
    /**
     * Raised with each change of design.
     */
    assurance_revision: number;
    /**
     * For people.
     */
    title: string;
    /**
     * Tells this file from a ProductSpec.
     */
    artifact_type: "product_assurance";
    /**
     * Set by people; no command admits a spec.
     */
    lifecycle_state: "proposed" | "admitted" | "superseded" | "retired";
    /**
     * Who answers for the design.
     */
    author: string;
  };
  /**
   * The assurancespec-subject block.
   */
  subject: {
    /**
     * The exact ProductSpec that this design is for.
     */
    product_spec: {
      /**
       * How the subject is pinned: by the digest of the whole file.
       */
      profile: "openagents_executable_v0.1_exact_document";
      /**
       * Relative to the project's root, with no .. in it.
       */
      path: string;
      /**
       * The ProductSpec's format.
       */
      spec_format_version: "0.1";
      /**
       * The ProductSpec's revision.
       */
      spec_revision: number;
      /**
       * SHA-256 of the ProductSpec's bytes.
       */
      document_digest: string;
      /**
       * The id of each acceptance criterion, in order.
       */
      criterion_refs: string[];
    };
  };
  /**
   * The assurancespec-risks block.
   */
  riskModel: {
    /**
     * The ProductSpec's Risks section, as it stood.
     */
    source_snapshot: string;
    /**
     * SHA-256 of that text.
     */
    source_digest: string;
    /**
     * What could go wrong.
     *
     * Items: One risk.
     */
    risks: {
      /**
       * Unique among risks.
       */
      id: string;
      /**
       * The harm, in a sentence.
       */
      statement: string;
    }[];
  };
  /**
   * The assurancespec-environments block.
   */
  environments: {
    /**
     * Where obligations are to be observed.
     *
     * Items: One environment.
     */
    profiles: {
      /**
       * What environment_refs cite.
       */
      id: string;
      /**
       * Set by people.
       */
      status: "proposed" | "admitted";
    }[];
    repository_inventory: Inventory;
  };
  /**
   * The assurancespec-obligations block.
   */
  obligations: Obligation[];
  /**
   * The assurancespec-gates block.
   *
   * Items: One gate.
   */
  gates: {
    /**
     * What activation_gate cites.
     */
    id: string;
    /**
     * Free text, never evaluated.
     */
    expression: string;
  }[];
  /**
   * The assurancespec-evidence-policy block.
   */
  evidencePolicy: {
    /**
     * Always false: a link proves nothing.
     */
    links_are_verdicts: false;
    /**
     * What absent evidence amounts to.
     */
    missing_evidence_verdict: "INCONCLUSIVE";
    /**
     * The kinds of evidence that every ready obligation calls for.
     */
    required_for_ready_obligation: string[];
    /**
     * Whether someone has designed this policy yet.
     */
    policy_state: "needs_design" | "designed";
  };
  /**
   * The assurancespec-authority block.
   */
  authority: {
    /**
     * Always false: the document cannot admit itself.
     */
    proposal_may_self_admit: false;
    /**
     * Always false: the document cannot start a command.
     */
    proposal_may_execute: false;
    /**
     * Always false: the document cannot verify a result.
     */
    proposal_may_verify: false;
    /**
     * Always false: the document cannot release anything.
     */
    proposal_may_release: false;
    /**
     * Always false: the document cannot alter what users were promised.
     */
    proposal_may_change_public_promises: false;
    /**
     * Who may admit the design.
     */
    admitted_roles: string[];
    /**
     * Who may verify evidence.
     */
    verifier_roles: string[];
    /**
     * Who may release.
     */
    release_roles: string[];
    /**
     * Whether someone has designed this policy yet.
     */
    policy_state: "needs_design" | "designed";
  };
}
/**
 * What the repository's last commit holds. Context for design, never evidence.
 */
export interface Inventory {
  /**
   * absent means that no repository was given.
   */
  state: "absent" | "clean" | "dirty" | "not_git" | "unavailable";
  /**
   * The name of the top folder.
   */
  repository_label: string;
  /**
   * The commit's id.
   */
  head?: string;
  /**
   * The id of the commit's tree.
   */
  tree?: string;
  /**
   * Files in that tree.
   */
  tracked_file_count: number;
  /**
   * Up to 400 paths that look like tests.
   */
  candidate_artifact_refs: string[];
  /**
   * Up to 2,000 scripts from package.json files.
   *
   * Items: One script.
   */
  declared_scripts: {
    /**
     * Its package.json.
     */
    manifest_path: string;
    /**
     * Its key.
     */
    name: string;
    /**
     * Its text; never run.
     */
    command: string;
  }[];
  /**
   * Whether a list was cut at its limit.
   */
  truncated: boolean;
  /**
   * Codes, sorted.
   */
  diagnostics: string[];
  /**
   * SHA-256 of the other keys, as JSON with sorted keys, two-space indents and a final line feed.
   */
  inventory_digest: string;
}
/**
 * One thing to prove. It is ready once it has all eight design fields, from domains to activation_gate.
 */
export interface Obligation {
  /**
   * Unique among obligations.
   */
  id: string;
  /**
   * For people.
   */
  title: string;
  /**
   * The criteria that it serves.
   */
  criterion_refs: string[];
  /**
   * The criterion's text when this was designed.
   */
  source_claim_snapshot: string;
  /**
   * SHA-256 of the criterion's id, a line feed and that text.
   */
  source_claim_digest: string;
  /**
   * Every obligation is required.
   */
  disposition: "required";
  /**
   * Files that may help; not evidence.
   */
  candidate_artifact_refs: string[];
  /**
   * Obligations to design first.
   */
  dependency_refs?: string[];
  /**
   * The areas that it covers, such as contract or seam.
   */
  domains?: string[];
  /**
   * How it is checked, such as deterministic_test.
   */
  technique?: string;
  /**
   * Where it must be observed.
   */
  environment_refs?: string[];
  /**
   * The check that must pass.
   */
  oracle?: {
    /**
     * What the check establishes.
     */
    statement: string;
    /**
     * The test file or folder, relative to the root, or one test as FILE::NAME.
     */
    evaluator_ref: string;
  };
  /**
   * A known fault that must turn the oracle red.
   */
  falsifier?: {
    /**
     * Such as known_bad_patch, known_bad_fixture or planted_mutant.
     */
    kind: string;
    /**
     * The patch, file or folder, relative to the root. For planted_mutant, where mutants may be planted; . is anywhere.
     */
    ref: string;
    /**
     * What the oracle must say of the fault.
     */
    expected_verdict: "REFUTED";
  };
  /**
   * What must be collected.
   */
  evidence?: {
    /**
     * Such as test_receipt.
     */
    required_kinds: string[];
    /**
     * A name for the strength of the evidence; names are not ranked.
     */
    proof_rung: string;
  };
  /**
   * Who may check it.
   */
  independence?: {
    /**
     * Whether whoever did the work may also verify it.
     */
    producer_may_verify: boolean;
  };
  /**
   * The gate that it belongs to.
   */
  activation_gate?: string;
  /**
   * The boundary that a seam obligation crosses. Kept, not judged.
   */
  seam?: {
    /**
     * One side.
     */
    side_a_ref: string;
    /**
     * The other side.
     */
    side_b_ref: string;
    /**
     * A name for the boundary.
     */
    boundary_ref: string;
    /**
     * Checks that drive both real sides.
     */
    qualifying_evidence_refs: string[];
  };
}
