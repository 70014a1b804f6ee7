// An observation that `spec prove` made: criteria by file, each with its tests and its proof.
import type { MutantsExtension, ObservationReceipt, SpecsExtension } from "@counterfoil/receipts/internal";
import type { Claims, Table } from "../model.js";
import { claimsOn, observedRow } from "./criteria.js";

const TESTS_SHOWN = 5;

const CAUSES: Record<string, string> = {
  oracle_failed: "a test fails",
  oracle_survived: "its tests caught no mutant",
  mutant_limit_reached: "its tests caught none of the mutants that were tried",
  out_of_time: "the time ran out",
  mutants_crashed: "mutants only crashed the code",
  no_mutants: "its tests run no code that can be mutated",
  oracle_ran_no_test: "none of its tests ran",
  oracle_errored: "the run went wrong",
  oracle_unsteady: "a test both passed and failed",
};

export function proofText({ description, path, line, test, message }: MutantsExtension[number]): string {
  return `When ${description} at ${path}:${line}, ${test} fails${message && `: ${message}`}`;
}

/** A file is named once for the tests that follow it. */
function testList(tests: readonly string[]): string {
  const fileOf = (id = "") => /^.*?::/.exec(id)?.[0] ?? "";
  const shown = tests
    .slice(0, TESTS_SHOWN)
    .map((id, at) => (fileOf(id) === fileOf(tests[at - 1]) ? id.slice(fileOf(id).length) : id));
  return [...shown, ...(tests.length > TESTS_SHOWN ? [`and ${tests.length - TESTS_SHOWN} more`] : [])].join("; ");
}

export function proofTables(receipt: ObservationReceipt, specs: SpecsExtension, claims: readonly Claims[]): Table[] {
  const observations = new Map(receipt.observations.map((each) => [each.obligation_id, each]));
  const mutants = new Map(receipt.extensions?.mutants?.map((each) => [each.obligation_id, each]));
  return specs.map(({ path, document_digest, pending, criteria }) => {
    const claimed = claimsOn(document_digest, claims);
    const hasClaims = claimed.size > 0 || criteria.some(({ ticked }) => ticked);
    const rows = criteria.map(({ id, text, tests, proposed, ticked, obligation_id = "" }) => {
      const { observation = "not_run", cause } = observations.get(obligation_id) ?? {};
      const { claim, tone } = observedRow(observation, claimed.get(id) ?? (ticked ? "ticked" : undefined));
      const mutant = observation === "CONFIRMED" ? mutants.get(obligation_id) : undefined;
      const proof = mutant
        ? proofText(mutant)
        : `None: ${cause ? (CAUSES[cause] ?? cause) : "no test is linked to it"}`;
      const listed = proposed ? `Only proposed: ${testList(proposed)}` : testList(tests);
      return {
        cells: [id === text ? id : `${id}: ${text}`, ...(hasClaims ? [claim] : []), observation, listed, proof],
        tone,
      };
    });
    const columns = ["Criterion", ...(hasClaims ? ["Claimed"] : []), "Observed", "Tests", "Proof"];
    return { title: pending ? `${path} (pending)` : path, columns, rows, isMain: true };
  });
}
