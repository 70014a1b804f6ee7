import type { Finding, Limitation } from "@counterfoil/core/internal";
import { readProductSpec } from "@counterfoil/product-spec";
import { createMatcher } from "@counterfoil/scope/internal";
import { designStatus } from "./design/adequacy.js";
import { findAssuranceSpecs } from "./discover.js";
import type { Diagnostic, Obligation } from "./document/model.js";
import type { ObservationRecord } from "./evidence/record.js";
import { type Evidence, isFreshly, weighEvidence } from "./evidence/standing.js";
import { attempt, isFailure } from "./failure.js";
import type { RootOption } from "./files.js";
import { type OpenSpec, openAssuranceSpec } from "./open.js";
import { type BindingStatus, bindingFault, findSubject, type SubjectFile } from "./subject.js";
import { abridged } from "./wording.js";

export interface GateOptions extends RootOption {
  /** Patterns for specs to leave out. */
  ignore?: readonly string[] | undefined;
  /** Given this, every obligation must be confirmed in it, for the tree as it is now. */
  requireObserved?: ObservationRecord | undefined;
}

export interface GateResult {
  ok: boolean;
  /** `stale` when all that blocks is something that has moved on since it was pinned or observed. */
  status: "pass" | "fail" | "stale";
  specs: { path: string; valid: boolean; subject_binding: BindingStatus | null }[];
  /** Here `path` is always a file. */
  findings: Diagnostic[];
  limitations: Limitation[];
}

const STALE_CODES = new Set(["subject_document_digest_mismatch", "observation_stale"]);

const UNREAD_CODES = new Set(["criterion_not_read", "fenced_criterion_unused"]);

const blocker = (code: string, message: string): Finding => ({ code, severity: "error", message });

/** Checks every AssuranceSpec under the root. It can block; it admits and releases nothing. */
export function gateAssuranceSpecs({ root = ".", ignore = [], requireObserved: record }: GateOptions = {}): GateResult {
  const isIgnored = createMatcher(ignore);
  const paths = findAssuranceSpecs(root).filter((path) => !isIgnored(path));
  const checked = paths.map((path) => checkSpec(root, path, record));
  const findings = [
    ...(paths.length === 0
      ? [blocker("no_specs_found", `there is no *.assurance-spec.md under ${root}, so nothing was checked`)]
      : []),
    ...(record?.findings ?? []),
    ...checked.flatMap(({ path, faults }) => faults.map((fault) => ({ ...fault, path }))),
  ];
  const errors = findings.filter(({ severity }) => severity === "error");
  return {
    ok: errors.length === 0,
    status: errors.length === 0 ? "pass" : errors.every(({ code }) => STALE_CODES.has(code)) ? "stale" : "fail",
    specs: checked.map(({ faults: _, ...spec }) => spec),
    findings,
    limitations: [
      { code: "no_authority", message: "a pass admits no design and releases nothing" },
      record
        ? {
            code: "review_unchecked",
            message: "reviews, independence and other evidence that a spec asks for were not checked",
          }
        : {
            code: "observations_unchecked",
            message: "no receipt was read, so nothing is known of whether a criterion holds",
          },
    ],
  };
}

function checkSpec(root: string, path: string, record: ObservationRecord | undefined) {
  const spec = attempt(() => openAssuranceSpec(path, { root }));
  if (isFailure(spec)) {
    const faults = (spec.errors ?? [spec]).map((each) => ({
      ...blocker(each.code, each.message ?? ""),
      ...("line" in each && { line: each.line }),
    }));
    return { path, valid: false, subject_binding: null, faults };
  }
  const subject = findSubject(spec);
  const evidence = weighEvidence(spec, record);
  const unconfirmed = record ? spec.document.obligations.flatMap((each) => shortfall(each, evidence)) : [];
  return {
    path,
    valid: true,
    subject_binding: subject.status,
    faults: [...subjectFaults(spec, subject), ...unconfirmed],
  };
}

/** A pin can be right while the list beside it leaves a criterion out, and with it the obligation. */
function subjectFaults(spec: OpenSpec, subject: SubjectFile): Finding[] {
  const binding = bindingFault(spec, subject);
  if (binding || subject.status === "missing") return binding ? [{ ...binding, severity: "error" }] : [];
  const { path, criterion_refs } = spec.document.subject.product_spec;
  const reading = readProductSpec(subject.file.bytes);
  const [cause] = [...reading.errors, ...reading.executionErrors];
  if (cause) return [blocker("product_spec_not_executable", `${path}:${cause.line}: ${cause.message}`)];
  const listed = new Set(criterion_refs);
  const omitted = reading.spec.criteria.map(({ id }) => id).filter((id) => !listed.has(id));
  const message = `the subject leaves out ${abridged(omitted)} of ${path}; run "counterfoil spec rebind ${spec.path}"`;
  const unread = reading.warnings
    .filter(({ code }) => UNREAD_CODES.has(code))
    .map(({ line, ...warning }) => ({ ...warning, message: `${path}:${line}: ${warning.message}` }));
  return omitted.length > 0 ? [blocker("subject_criteria_omitted", message), ...unread] : unread;
}

function shortfall(obligation: Obligation, evidence: Evidence): Diagnostic[] {
  const { id } = obligation;
  const standing = evidence.of(obligation);
  const fault = (code: string, text: string) => [{ ...blocker(code, `${id} ${text}`), obligation_id: id }];
  if (designStatus(obligation) !== "ready")
    return fault("obligation_needs_design", "is not fully designed, so it cannot be observed");
  if (isFreshly("CONFIRMED", standing)) return [];
  if (standing.freshness === "stale")
    return fault("observation_stale", 'was observed on another tree; run "counterfoil spec observe" again');
  if (standing.observation === "not_run") {
    const unobserved = (obligation.environment_refs ?? []).filter((each) => !evidence.inEnvironment(id, each).receipt);
    return fault("observation_missing", `is not_run in ${abridged(unobserved)}; run "counterfoil spec observe"`);
  }
  return fault(
    `observation_${standing.observation.toLowerCase()}`,
    `is ${standing.observation} (${standing.cause}); see ${standing.receipt}`,
  );
}
