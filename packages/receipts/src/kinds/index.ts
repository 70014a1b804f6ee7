import { attemptKind } from "./attempt.js";
import { checkKind } from "./check.js";
import { configKind } from "./config.js";
import type { DocumentKind } from "./kind.js";
import { linksKind } from "./links.js";
import { observationKind } from "./observation.js";
import { ownedRunnerKind } from "./owned-runner.js";
import { jobEnvelopeKind, patchProposalKind, proposalKind } from "./proposal.js";
import { QUALIFICATION_KINDS } from "./qualification.js";
import { receiptEvidenceKind } from "./receipt-evidence.js";
import { runKind } from "./run.js";
import { signatureKind, statementKind } from "./signature.js";
import { acceptanceKind, openWorkKind, undoKind } from "./state.js";
import { TASK_DOCUMENTS } from "./task-documents.js";

/**
 * Every JSON document that `validate` knows. To add one, write its schema, describe it with `defineKind` in a file
 * beside this one, list it here, and give it fixtures (conformance/README.md). A kind whose rules live in a package
 * above this one is passed in the `kinds` option instead, as the CLI does in commands/record/kinds.ts.
 */
export const KINDS: readonly DocumentKind[] = [
  runKind,
  checkKind,
  proposalKind,
  observationKind,
  attemptKind,
  linksKind,
  openWorkKind,
  undoKind,
  acceptanceKind,
  ...QUALIFICATION_KINDS,
  ...Object.values(TASK_DOCUMENTS),
  // Known by their keys or file name, in this order.
  jobEnvelopeKind,
  patchProposalKind,
  configKind,
  ownedRunnerKind,
  receiptEvidenceKind,
  signatureKind,
  statementKind,
];
