import type { CommandEntry } from "../../frame/command.js";

export const recordCommands: CommandEntry[] = [
  {
    name: "validate",
    summary: "Check that a receipt, task, spec or counterfoil.json is well formed",
    load: () => import("./validate.js"),
  },
  {
    name: "verify",
    summary: "Check that receipts are unaltered, who signed them, and which files they are about",
    load: () => import("./verify.js"),
  },
  { name: "keygen", summary: "Make a key pair for signing receipts", load: () => import("./keygen.js") },
  { name: "schema", summary: "Print a document's JSON Schema, or list them", load: () => import("./schema.js") },
];
