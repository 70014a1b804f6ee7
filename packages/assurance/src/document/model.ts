import type { Finding } from "@counterfoil/core";
import type { AssuranceSpecData } from "@counterfoil/receipts/internal";

export type Obligation = AssuranceSpecData["obligations"][number];
export type RepositoryInventory = AssuranceSpecData["environments"]["repository_inventory"];
export type BlockKey = Exclude<keyof AssuranceSpecData, "frontmatter">;

export interface Section {
  id: string;
  label: string;
  /** The text under the heading, its block included. On writing, the block is replaced by the document's data. */
  content: string;
}

export interface AssuranceSpecDocument extends AssuranceSpecData {
  /** Kept as typed, and never interpreted. */
  unknownFrontmatter: { key: string; raw: string }[];
  /** Text above the first section. */
  preamble?: string;
  sections: Section[];
  customSections: Section[];
}

/** Here `path` is a place within the document, such as `sections.gates`. */
export interface Diagnostic extends Finding {
  obligation_id?: string;
  missing_fields?: string[];
}

export interface SectionRule {
  id: string;
  label: string;
  block?: { name: string; key: BlockKey };
}

const rule = (label: string, name?: string, key?: BlockKey): SectionRule => ({
  id: label.toLowerCase().replace(" ", "_"),
  label,
  ...(key && { block: { name: `assurancespec-${name}`, key } }),
});

export const MANDATORY_SECTIONS: readonly SectionRule[] = [
  rule("Assurance Objective"),
  rule("Subject", "subject", "subject"),
  rule("Risk Model", "risks", "riskModel"),
  rule("Assurance Scope"),
  rule("Environments", "environments", "environments"),
  rule("Obligations", "obligations", "obligations"),
  rule("Gates", "gates", "gates"),
  rule("Evidence Policy", "evidence-policy", "evidencePolicy"),
  rule("Authority Boundaries", "authority", "authority"),
];

export const FRONTMATTER_KEYS = [
  "assurance_spec_format_version",
  "assurance_spec_id",
  "assurance_revision",
  "title",
  "artifact_type",
  "lifecycle_state",
  "author",
] as const;

const ASSURANCE_STRUCTURAL_ERROR_CODES = [
  "missing_frontmatter",
  "invalid_frontmatter",
  "duplicate_frontmatter_key",
  "unsupported_version",
  "invalid_section_order",
  "duplicate_section",
  "invalid_custom_section_id",
  "unsupported_section",
  "missing_required_section",
  "missing_structured_block",
  "duplicate_structured_block",
  "invalid_structured_block",
  "duplicate_subject_criterion_ref",
  "duplicate_obligation_id",
  "missing_obligation_criterion_ref",
  "dangling_source_ref",
  "dangling_environment_ref",
  "dangling_gate_ref",
  "uncovered_acceptance_criterion",
  "self_obligation_dependency",
  "dangling_dependency_ref",
  "cyclic_obligation_dependency",
] as const;

type Place = Pick<Diagnostic, "path" | "line" | "column" | "obligation_id">;

/** Collects what is wrong with one document, in the order found. */
export class Diagnostics {
  readonly errors: Diagnostic[] = [];
  readonly warnings: Diagnostic[] = [];

  error(code: (typeof ASSURANCE_STRUCTURAL_ERROR_CODES)[number], message: string, place: Place): void {
    this.errors.push({ code, message, severity: "error", ...place });
  }

  warn(code: string, message: string, place: Place): void {
    this.warnings.push({ code, message, severity: "warning", ...place });
  }
}
