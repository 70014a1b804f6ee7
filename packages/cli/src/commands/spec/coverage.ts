import { assessAssuranceSpec, invalidDocument, validateAssuranceSpecFile } from "@counterfoil/assurance/internal";
import { EXIT } from "../../frame/command.js";
import { defineSpecCommand, faultLines } from "./spec-command.js";

export default defineSpecCommand({
  operands: ["FILE"],
  flags: {},
  example: "spec coverage docs/checkout.assurance-spec.md",
  run({ operands: [path] }) {
    const { document, errors } = validateAssuranceSpecFile(path);
    if (!document) throw invalidDocument("AssuranceSpec", errors, path);
    const adequacy = assessAssuranceSpec(document);
    const { criteria, obligations, ready } = adequacy.coverage;
    const headline = `criteria: ${criteria}; ${ready} of ${obligations} obligation(s) ready; the design is ${adequacy.design_ready ? "" : "not "}complete`;
    return { exit: EXIT.ok, json: adequacy, stdout: [headline, ...faultLines(adequacy.diagnostics, undefined)] };
  },
});
