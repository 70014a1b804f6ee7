import { codeTables } from "@counterfoil/report";
import { expect, it } from "vitest";
import { sourceCodes } from "./support/source-codes.js";

/** agent-run turns this one into duplicate_agent_run_item_id before anyone sees it. */
const INTERNAL = ["duplicate"];

it("explains every code that the source can give", () => {
  const explained = new Set([...INTERNAL, ...codeTables().flatMap(({ entries }) => entries.map(({ code }) => code))]);
  const given = sourceCodes();
  // One for each way of giving a code, so that a search which finds nothing cannot pass.
  expect([...given.keys()]).toEqual(
    expect.arrayContaining(["mutant_survived", "shallow_clone", "tests_ran_once", "io_error", "weak_oracle"]),
  );
  const missing = [...given].filter(([code]) => !explained.has(code)).map(([code, [place]]) => `${code} (${place})`);
  expect(missing, "add these to packages/report/src/codes, then run node scripts/reference.mjs").toEqual([]);
});
