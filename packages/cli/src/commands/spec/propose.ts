import { resolve } from "node:path";
import { listCriteria, writeProposal } from "@counterfoil/assurance";
import { isCounterfoilError } from "@counterfoil/core/internal";
import { EXIT } from "../../frame/command.js";
import { defineSpecCommand, faultLines } from "./spec-command.js";

export default defineSpecCommand({
  operands: ["PRODUCT_SPEC"],
  flags: {
    repo: { value: "DIR", help: "Inventory this repository, and record the ProductSpec's path from it" },
    out: { value: "FILE", help: "Where to write the spec (default: beside the ProductSpec)" },
    "inventory-out": { value: "FILE", help: "Also save the inventory here" },
    id: { value: "ID", help: "The spec's id (default: from the ProductSpec's title)" },
    title: { value: "TEXT", help: "The spec's title" },
    author: { value: "NAME", help: "The spec's author" },
    force: { help: "Replace an existing spec, and lose its design" },
  },
  example: "spec propose docs/checkout.product-spec.md --repo .",
  async run({ flags, operands: [path] }) {
    const citations = await citationsOf(path, flags.repo);
    const result = writeProposal(path, {
      ...flags,
      citations,
      assuranceSpecId: flags.id,
      inventoryOut: flags["inventory-out"],
    });
    if (!result.ok) {
      const [{ code, message } = {}] = result.diagnostics;
      return { exit: EXIT.fail, json: { ...result, code, message }, stderr: faultLines(result.diagnostics, path) };
    }
    const { ready, needs_design: undesigned } = result.adequacy.coverage;
    const stdout = [
      `wrote ${result.output}`,
      ...(ready > 0 ? [`${ready} obligation(s) are ready, from the tests that cite their criteria`] : []),
      ...(undesigned > 0 ? [`${undesigned} obligation(s) need design; "spec coverage" lists what each lacks`] : []),
    ];
    return { exit: EXIT.ok, json: result, stdout, stderr: flags.json ? [] : faultLines(result.warnings, path) };
  },
});

/** A file that cannot be read has none. `writeProposal` then says what is wrong with it. */
async function citationsOf(path: string, root: string | undefined) {
  try {
    return (await listCriteria({ root, files: [resolve(path)] })).criteria;
  } catch (error) {
    if (!isCounterfoilError(error)) throw error;
    return undefined;
  }
}
