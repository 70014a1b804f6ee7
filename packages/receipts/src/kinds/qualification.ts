import { codevetterReceiptV1Schema } from "../generated/codevetter-qualification.v1.js";
import { codevetterReceiptSchema } from "../generated/codevetter-qualification.v2.js";
import { qualificationReceiptSchema } from "../generated/qualification.v1.js";
import { type DocumentKind, defineKind } from "./kind.js";
import { isQualified, PHASE_CODES, phaseFaults, QUALIFIED_CODE, qualifiedFaults } from "./qualification-rules.js";

/** Matching one to a corpus takes `@counterfoil/qualify`, whose `CORPUS_KINDS` adds that to these. */
export const QUALIFICATION_KINDS: readonly DocumentKind[] = [
  defineKind({
    name: "qualification.v1",
    version: "counterfoil.qualification.v1",
    schema: qualificationReceiptSchema,
    codes: PHASE_CODES,
    check: (receipt) => phaseFaults(receipt, receipt.format === "codevetter"),
    receipt: {
      sealed: true,
      copyName: ({ task_id }) => `${task_id}.json`,
      status: (receipt) => (isQualified(receipt) ? "pass" : "fail"),
      subject: ({ task_id }) => `qualification ${task_id}`,
    },
  }),
  defineKind({
    name: "codevetter-qualification.v2",
    version: "codevetter.agent-task-qualification.v2",
    schema: codevetterReceiptSchema,
    codes: PHASE_CODES,
    check: (receipt) => phaseFaults(receipt, true),
    // These have no time, so only an equal receipt may stand for another.
    receipt: { sealed: false, subject: (receipt) => JSON.stringify(receipt) },
  }),
  defineKind({
    name: "codevetter-qualification.v1",
    version: "codevetter.agent-task-qualification.v1",
    schema: codevetterReceiptV1Schema,
    codes: QUALIFIED_CODE,
    check: ({ qualified, baseline, known_good }) =>
      qualifiedFaults(qualified, baseline.status === "intended_failure" && known_good.status === "pass"),
    receipt: { sealed: false, subject: (receipt) => JSON.stringify(receipt) },
  }),
];
