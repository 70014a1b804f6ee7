import { getObligation, openAssuranceSpec } from "@counterfoil/assurance/internal";
import { EXIT } from "../../frame/command.js";
import { columns } from "./columns.js";
import { defineSpecCommand, ROOT_FLAG } from "./spec-command.js";

export default defineSpecCommand({
  operands: ["FILE", "ID"],
  flags: ROOT_FLAG,
  example: "spec obligation docs/checkout.assurance-spec.md AO-AC-1-01",
  run({ flags, operands: [path, id] }) {
    const result = getObligation(openAssuranceSpec(path, flags), id);
    const rows = [
      ...Object.entries(result.obligation).map(([key, value]) => [
        key,
        typeof value === "string" ? value : JSON.stringify(value),
      ]),
      ...result.unresolved_fields.map((field) => [field, "(needs design)"]),
    ];
    return { exit: EXIT.ok, json: result, stdout: [`${id}: ${result.design_status}`, ...columns(rows, "  ")] };
  },
});
