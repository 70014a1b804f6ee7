import { beginAssuranceSession, openAssuranceSpec } from "@counterfoil/assurance";
import { EXIT } from "../../frame/command.js";
import { columns } from "./columns.js";
import { defineSpecCommand, ROOT_FLAG } from "./spec-command.js";

export default defineSpecCommand({
  operands: ["FILE"],
  flags: ROOT_FLAG,
  example: "spec session begin docs/checkout.assurance-spec.md --json > pin.json",
  run({ flags, operands: [path] }) {
    const pin = beginAssuranceSession(openAssuranceSpec(path, flags));
    const rows = [pin.assurance_spec, pin.subject].map((each) => [each.path, each.document_digest]);
    const stdout = [`${pin.session_id}: the subject is ${pin.subject_binding}`, ...columns(rows, "  "), ...pin.notes];
    return { exit: EXIT.ok, json: pin, stdout };
  },
});
