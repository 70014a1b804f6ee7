import { schemaNames, schemaText } from "@counterfoil/receipts/internal";
import { defineCommand, EXIT } from "../../frame/command.js";

export default defineCommand({
  operands: ["NAME?"],
  flags: {},
  example: "schema run.v1",
  run({ operands: [name] }) {
    if (name === undefined) return { exit: EXIT.ok, json: { schemas: schemaNames() }, stdout: schemaNames() };
    const document = schemaText(name);
    return { exit: EXIT.ok, json: JSON.parse(document), document };
  },
});
