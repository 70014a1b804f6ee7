import { type Criterion, readProductSpec } from "@counterfoil/product-spec/internal";
import {
  type AssuranceSpecDocument,
  type Diagnostic,
  MANDATORY_SECTIONS,
  type Obligation,
  type RepositoryInventory,
} from "../document/model.js";
import { validateAssuranceSpec } from "../document/parse.js";
import { serializeAssuranceSpec } from "../document/serialize.js";
import { digestOf } from "../files.js";
import { type ExecutableSpec, executableSpec } from "../subject.js";
import { type Adequacy, assessAssuranceSpec } from "./adequacy.js";
import { designFor, LOCAL_ENVIRONMENT, LOCAL_GATE, outermost } from "./from-citations.js";
import { emptyInventory } from "./inventory-record.js";

export const SUBJECT_SUFFIX = ".product-spec.md";

export interface ProposeOptions {
  /** Relative to the project's root. */
  productSpecPath: string;
  /** The file's exact content: its digest becomes the pin. */
  productSpecMarkdown: string | Uint8Array;
  repositoryInventory?: RepositoryInventory | undefined;
  /** The tests that cite each criterion, as `listCriteria` gives them. Each becomes a designed obligation. */
  citations?: readonly { id: string; tests: readonly string[] }[] | undefined;
  assuranceSpecId?: string | undefined;
  title?: string | undefined;
  author?: string | undefined;
}

export type Proposal =
  | { ok: true; document: AssuranceSpecDocument; markdown: string; adequacy: Adequacy; warnings: Diagnostic[] }
  | { ok: false; diagnostics: Diagnostic[] };

/** Each is short on purpose, so that a section keeps its warning until someone has written it. */
const PROMPTS: Record<string, string> = {
  assurance_objective: "Say what this spec should establish, and what it cannot.",
  subject: "This design holds for the exact ProductSpec pinned here.",
  risk_model: "List what could go wrong. No risk was inferred for you.",
  assurance_scope: "Every acceptance criterion is in scope. Say which conditions are left out.",
  environments: "Name each place where obligations must be observed. The inventory is context, not evidence.",
  obligations: "Each criterion has an obligation. It needs an oracle, a falsifier and the other design fields.",
  gates: "Name the gates that obligations belong to.",
  evidence_policy: "Say which evidence is enough, and when it goes stale.",
  authority_boundaries: "Name who admits, verifies and releases. This document does none of these.",
};

/** Obligations for each criterion, bound to the exact ProductSpec. Pure: it reads no file and no clock. */
export function proposeAssuranceSpec(options: ProposeOptions): Proposal {
  const { productSpecPath: path } = options;
  const refuse = (code: string, message: string, causes: Diagnostic[] = []): Proposal => ({
    ok: false,
    diagnostics: [{ code, message, severity: "error", path }, ...causes],
  });
  if (!path.endsWith(SUBJECT_SUFFIX) || path.startsWith("/") || path.split("/").includes("..")) {
    return refuse("invalid_subject_path", `the ProductSpec must lie inside the project and end in ${SUBJECT_SUFFIX}`);
  }
  const reading = readProductSpec(options.productSpecMarkdown);
  const product = executableSpec(reading);
  if (!product) {
    const causes = [...reading.errors, ...reading.executionErrors, ...reading.warnings];
    return refuse("product_spec_not_executable", "obligations cannot be tied to this ProductSpec as it is", causes);
  }

  const markdown = serializeAssuranceSpec(draft(product, options));
  // Reading it back checks the caller's id, title and author.
  const { document, errors } = validateAssuranceSpec(markdown);
  if (!document) return { ok: false, diagnostics: errors.map(({ line: _, ...error }) => error) };
  return { ok: true, document, markdown, adequacy: assessAssuranceSpec(document), warnings: reading.warnings };
}

function draft(product: ExecutableSpec, options: ProposeOptions): AssuranceSpecDocument {
  const slug = (product.title.toLowerCase().match(/[a-z0-9]+/g) ?? ["product"]).join(".").slice(0, 160);
  const cited = new Map(options.citations?.map(({ id, tests }) => [id, outermost(tests)]));
  const obligations = product.criteria.flatMap((criterion) => {
    const tests = cited.get(criterion.id) ?? [];
    if (tests.length === 0) return proposedObligation(criterion);
    return tests.map((test, at) => ({ ...proposedObligation(criterion, at + 1), ...designFor(test) }));
  });
  const hasDesign = obligations.some(({ oracle }) => oracle);
  return {
    frontmatter: {
      assurance_spec_format_version: "0.1",
      assurance_spec_id: options.assuranceSpecId ?? `assurance.${slug}`,
      assurance_revision: 1,
      title: options.title ?? `${product.title} Assurance Spec`,
      artifact_type: "product_assurance",
      lifecycle_state: "proposed",
      author: options.author ?? product.author,
    },
    unknownFrontmatter: [],
    sections: MANDATORY_SECTIONS.map(({ id, label }) => ({ id, label, content: PROMPTS[id] ?? "" })),
    customSections: [],
    subject: {
      product_spec: {
        profile: "openagents_executable_v0.1_exact_document",
        path: options.productSpecPath,
        spec_format_version: "0.1",
        ...subjectPin(product, digestOf(options.productSpecMarkdown)),
      },
    },
    riskModel: { ...riskSource(product), risks: [] },
    environments: {
      profiles: hasDesign ? [{ id: LOCAL_ENVIRONMENT, status: "proposed" }] : [],
      repository_inventory:
        options.repositoryInventory ?? emptyInventory("absent", "not-supplied", "repository_not_supplied"),
    },
    obligations,
    gates: hasDesign ? [LOCAL_GATE] : [],
    evidencePolicy: {
      links_are_verdicts: false,
      missing_evidence_verdict: "INCONCLUSIVE",
      required_for_ready_obligation: [
        "oracle_observation",
        "falsifier_observation",
        "environment_binding",
        "independent_review",
      ],
      policy_state: "needs_design",
    },
    authority: {
      proposal_may_self_admit: false,
      proposal_may_execute: false,
      proposal_may_verify: false,
      proposal_may_release: false,
      proposal_may_change_public_promises: false,
      admitted_roles: [],
      verifier_roles: [],
      release_roles: [],
      policy_state: "needs_design",
    },
  };
}

export function subjectPin({ revision, criteria }: ExecutableSpec, digest: string) {
  return { spec_revision: revision, document_digest: digest, criterion_refs: criteria.map(({ id }) => id) };
}

export function riskSource({ sections }: ExecutableSpec) {
  const text = sections.find(({ id }) => id === "risks")?.content || "The ProductSpec lists no risks.";
  return { source_snapshot: text, source_digest: digestOf(text) };
}

export function sourceClaim({ id, text }: Pick<Criterion, "id" | "text">) {
  return { source_claim_snapshot: text, source_claim_digest: digestOf(`${id}\n${text}`) };
}

export function proposedObligation(criterion: Pick<Criterion, "id" | "text">, ordinal = 1): Obligation {
  return {
    id: `AO-${criterion.id}-${String(ordinal).padStart(2, "0")}`,
    title: `Assure ${criterion.id}`,
    criterion_refs: [criterion.id],
    ...sourceClaim(criterion),
    disposition: "required",
    candidate_artifact_refs: [],
  };
}
