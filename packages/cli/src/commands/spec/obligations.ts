import { getObligations, openAssuranceSpec } from "@counterfoil/assurance";
import { EXIT } from "../../frame/command.js";
import { columns } from "./columns.js";
import { defineSpecCommand, ROOT_FLAG } from "./spec-command.js";

export default defineSpecCommand({
  operands: ["FILE"],
  flags: {
    criterion: { value: "ID", help: "Only those that cite this criterion" },
    status: { value: "STATUS", help: "Only those that are ready, or needs_design" },
    technique: { value: "NAME", help: "Only those with this technique" },
    ...ROOT_FLAG,
  },
  example: "spec obligations docs/checkout.assurance-spec.md --status needs_design",
  run({ flags, operands: [path] }) {
    const found = getObligations(openAssuranceSpec(path, flags), flags);
    const rows = found.map((each) => [each.id, each.design_status, each.criterion_refs.join(", "), each.title]);
    return { exit: EXIT.ok, json: found, stdout: rows.length > 0 ? columns(rows) : ["no obligation matches"] };
  },
});
