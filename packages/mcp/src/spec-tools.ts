import { relative } from "node:path";
import { ingestAgentRun } from "@counterfoil/agent-run";
import {
  beginAssuranceSession,
  checkAssuranceSession,
  checkCompletionClaim,
  type EvidenceSources,
  getCoverageLedgers,
  getEnvironments,
  getEvidenceChecklist,
  getGates,
  getObligation,
  getObligationGraph,
  getObligations,
  getSeams,
  getSubjectBinding,
  getTypedGaps,
  listAssuranceSpecs,
  type OpenSpec,
  openAssuranceSpec,
  readObservations,
  readSpecFile,
  reportInventory,
  validateAssuranceSpec,
} from "@counterfoil/assurance/internal";
import { resolveInside } from "@counterfoil/core";
import { defineTool, type Tool } from "./tool.js";

const path = { description: "A *.assurance-spec.md file, relative to the root.", required: true } as const;
const criterion_ref = { description: "Only this criterion." };
const EVIDENCE = {
  path,
  receipts: { description: "A receipts folder, relative to the root. Without it, every obligation is not_run." },
  evidence_index_path: { description: "A *.evidence-index.json file. It is noted, and never counted as evidence." },
} as const;

const open = (args: { path: string; root: string }) => openAssuranceSpec(args.path, { root: args.root });

const report = (name: string, description: string, run: (spec: OpenSpec) => unknown) =>
  defineTool(name, description, { path }, (args) => run(open(args)));

async function sources(args: {
  root: string;
  receipts?: string;
  evidence_index_path?: string;
}): Promise<EvidenceSources> {
  const { root, receipts, evidence_index_path: evidenceIndex } = args;
  if (receipts === undefined) return { evidenceIndex };
  const record = await readObservations(resolveInside(root, receipts), { root });
  return {
    evidenceIndex,
    record: { receipts: record.receipts.map(fromRoot(root)), findings: record.findings.map(fromRoot(root)) },
  };
}

/** Clients know files by their path from the root. */
export const fromRoot =
  (root: string) =>
  <T extends { path?: string }>(item: T): T =>
    item.path === undefined ? item : { ...item, path: relative(root, item.path) || "." };

export const SPEC_TOOLS: Tool[] = [
  defineTool(
    "ingest_agent_run",
    "Check an Agent Run against its ProductSpec. The result is a self-report, never an observation.",
    { path: { description: "A *.agent-run.json file, relative to the root.", required: true } },
    (args) => ingestAgentRun(args.path, args),
  ),
  report(
    "begin_assurance_session",
    "Pin a spec and its ProductSpec by digest. Keep the result: nothing is stored.",
    beginAssuranceSession,
  ),
  defineTool(
    "check_assurance_session",
    "Tell whether a pinned spec or its ProductSpec has changed. Give the pin, or both digests.",
    {
      path,
      session_id: { description: "Echoed in the result." },
      pin: { type: "object", description: "The whole result of begin_assurance_session." },
      spec_digest: { description: "The pinned digest of the spec." },
      subject_digest: { description: "The pinned digest of the ProductSpec." },
    },
    ({ path, root, pin, spec_digest: specDigest, subject_digest: subjectDigest, session_id: sessionId }) =>
      checkAssuranceSession(path, { root, pin, specDigest, subjectDigest, sessionId }),
  ),
  defineTool(
    "list_assurance_specs",
    "List the AssuranceSpecs under the root, and whether each is valid.",
    {},
    listAssuranceSpecs,
  ),
  report("get_assurance_spec", "Read a whole spec as data.", ({ document }) => document),
  defineTool(
    "validate_assurance_spec",
    "List a spec's structural errors and warnings, with their lines.",
    { path },
    (args) => {
      const file = readSpecFile(args.root, args.path);
      const { valid, errors, warnings } = validateAssuranceSpec(file.bytes);
      return { path: file.path, valid, errors, warnings };
    },
  ),
  report("get_subject_binding", "Tell whether the pinned ProductSpec is bound, stale or missing.", getSubjectBinding),
  defineTool(
    "get_obligations",
    "List a spec's obligations. Filters combine.",
    {
      path,
      criterion_ref,
      status: { description: "ready or needs_design." },
      technique: { description: "Only this technique." },
    },
    (args) =>
      getObligations(open(args), { criterion: args.criterion_ref, status: args.status, technique: args.technique }),
  ),
  defineTool(
    "get_obligation",
    "Read one obligation, and the design fields that it lacks.",
    { path, obligation_id: { description: "The obligation's id.", required: true } },
    (args) => getObligation(open(args), args.obligation_id),
  ),
  report("get_seams", "List the obligations that cross a boundary between two parts.", getSeams),
  report("get_environments", "List the environments that a spec names, and their gaps.", getEnvironments),
  report("get_gates", "List a spec's gates, and the obligations that belong to each.", getGates),
  report(
    "get_obligation_graph",
    "Give the dependencies between obligations, and an order to design them in.",
    getObligationGraph,
  ),
  defineTool(
    "get_coverage_ledgers",
    "Give the traceability, execution and frontier ledgers. They are never blended into a score.",
    EVIDENCE,
    async (args) => getCoverageLedgers(open(args), await sources(args)),
  ),
  defineTool(
    "get_evidence_checklist",
    "List the evidence that each criterion needs, and what is missing.",
    { ...EVIDENCE, criterion_ref },
    async (args) => getEvidenceChecklist(open(args), { ...(await sources(args)), criterion: args.criterion_ref }),
  ),
  defineTool(
    "check_completion_claim",
    "Show where each obligation stands, on eight axes. Call it before you report; it gives no verdict.",
    { ...EVIDENCE, claim: { description: "What you mean to report. It is echoed, not judged." } },
    async (args) => checkCompletionClaim(open(args), { ...(await sources(args)), claim: args.claim }),
  ),
  report("get_typed_gaps", "List all that a spec's design still lacks, by code.", getTypedGaps),
  defineTool(
    "get_repository_inventory",
    "List the tests and scripts in the last commit. They are candidates, not proof.",
    {},
    ({ root, serverRoot }) => reportInventory(root, { confineTo: serverRoot }),
  ),
];
