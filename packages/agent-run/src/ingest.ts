import {
  AssuranceError,
  differsOnlyInLineEndings,
  type Failure,
  invalidDocument,
  type RootOption,
  readInside,
  toFailure,
} from "@counterfoil/assurance/internal";
import { readProductSpec } from "@counterfoil/product-spec";
import type { AgentRun } from "@counterfoil/receipts/internal";
import { validateAgentRun } from "./validate.js";

const SUFFIX = ".agent-run.json";
const STANDARD_ID = /^(AC|EVAL|SM)-[1-9]\d*$/;

export type AgentRunIngest = ReturnType<typeof selfReport>;

/**
 * Checks that a run is well formed and is about the ProductSpec that it names. What it says stays a claim:
 * the result is always `self_report`, and grants nothing.
 */
export function ingestAgentRun(path: string, { root = "." }: RootOption = {}): AgentRunIngest | Failure {
  try {
    return selfReport(root, path);
  } catch (error) {
    return toFailure(error);
  }
}

function selfReport(root: string, path: string) {
  if (!path.endsWith(SUFFIX))
    throw new AssuranceError("invalid_agent_run_path", `${path} does not end in ${SUFFIX}`, { path });
  const file = readInside(root, path);
  const { run, errors } = validateAgentRun(file.bytes);
  if (!run) throw invalidDocument("Agent Run", errors, file.path);
  const subject = checkSubject(root, run);
  const declared = run.product_spec.content_hash;
  const unhashed = "the run gives no content_hash, so it may be about other text of the same revision";
  return {
    schema: "openagents.assurance.agent_run_ingest.v1",
    source: { path: file.path, document_digest: file.digest },
    agent_run_format_version: run.agent_run_format_version,
    run_id: run.run_id,
    run_status: run.status,
    started_at: run.started_at,
    ...(run.completed_at !== undefined && { completed_at: run.completed_at }),
    proof_rung: "self_report" as const,
    producer: run.agent,
    claimant: run.agent,
    producer_equals_claimant: true,
    independently_verified: false,
    observation_axis: "not_promoted",
    spec_pin: {
      path: subject.path,
      spec_revision: run.product_spec.spec_revision,
      declared_content_hash: declared ?? null,
      computed_content_hash: subject.digest,
      digest_status: declared === undefined ? "missing" : "matched",
    },
    claimed_items: run.checked_items,
    drift: run.drift,
    ...(run.completion_claim !== undefined && { completion_claim: run.completion_claim }),
    gaps: declared === undefined ? [{ code: "missing_product_spec_content_hash", message: unhashed }] : [],
    authority: { can_promote_observation: false, can_verify: false, can_satisfy_independent_producer: false },
  };
}

function checkSubject(root: string, { product_spec: pin, checked_items }: AgentRun) {
  const file = readInside(root, pin.path);
  const { path, digest } = file;
  const { valid, spec, errors, executionErrors } = readProductSpec(file.bytes);
  // A claim about an id that two criteria share would be a claim about neither.
  const faults = valid ? executionErrors.filter(({ code }) => code === "duplicate_acceptance_criterion_id") : errors;
  if (faults.length > 0) {
    throw new AssuranceError("invalid_pinned_product_spec", `${path} is not a valid ProductSpec`, {
      path,
      errors: faults,
    });
  }
  if (spec.revision !== pin.spec_revision) {
    const message = `the run is about revision ${pin.spec_revision}, but ${path} has ${spec.revision === undefined ? "no spec_revision" : `revision ${spec.revision}`}`;
    throw new AssuranceError("product_spec_revision_mismatch", message, { path });
  }
  if (pin.content_hash !== undefined && pin.content_hash !== digest) {
    const how = differsOnlyInLineEndings(file.bytes, pin.content_hash)
      ? " only in line endings or a byte order mark"
      : "";
    const message = `${path} differs${how} from the text that the run hashed; its digest is ${digest}`;
    throw new AssuranceError("product_spec_digest_mismatch", message, { path });
  }
  checkItems(
    checked_items.map(({ item_id }) => item_id),
    spec.itemIds,
    path,
  );
  return file;
}

function checkItems(cited: string[], itemIds: string[], path: string): void {
  const known = new Set(itemIds);
  const unknown = cited.filter((id) => !known.has(id));
  if (unknown.length === 0) return;
  // Other forms of id are for ProductSpecs that use them; against any other, such an id is malformed.
  const isStandard = known.size > 0 && itemIds.every((id) => STANDARD_ID.test(id));
  const code =
    isStandard && !unknown.every((id) => STANDARD_ID.test(id)) ? "invalid_agent_run_item" : "agent_run_item_not_found";
  const errors = unknown.map((item_id) => ({
    code,
    item_id,
    message: `it has no criterion, eval or metric ${item_id}`,
  }));
  throw new AssuranceError(code, `the run claims ${unknown.length} item(s) that ${path} does not have`, {
    path,
    errors,
  });
}
