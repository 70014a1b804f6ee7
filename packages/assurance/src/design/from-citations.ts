// The design that needs no author: a test that cites a criterion is its oracle, and the falsifier is planted.
import type { AssuranceSpecDocument, Obligation } from "../document/model.js";
import { PLANTED } from "../observe/falsifier.js";

export const LOCAL_ENVIRONMENT = "ENV-LOCAL";
export const LOCAL_GATE: AssuranceSpecDocument["gates"][number] = {
  id: "GATE-ACCEPT",
  expression: "every obligation is confirmed on the tree under review",
};

/** A test's oracle already holds the tests inside it. */
export const outermost = (tests: readonly string[]) =>
  tests.filter((test) => !tests.some((other) => test.startsWith(`${other} > `)));

export function designFor(test: string): Partial<Obligation> {
  return {
    domains: ["contract"],
    technique: "deterministic_test",
    environment_refs: [LOCAL_ENVIRONMENT],
    oracle: { statement: "This test cites the criterion.", evaluator_ref: test },
    falsifier: { kind: PLANTED, ref: ".", expected_verdict: "REFUTED" },
    evidence: { required_kinds: ["test_receipt"], proof_rung: "local_fixture" },
    independence: { producer_may_verify: false },
    activation_gate: LOCAL_GATE.id,
  };
}
