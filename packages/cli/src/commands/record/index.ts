import type { CommandEntry } from "../../frame/command.js";

export const recordCommands: CommandEntry[] = [
  { name: "validate", summary: "Check documents' shape and inner consistency", load: () => import("./validate.js") },
  { name: "verify", summary: "Check receipts' shape, integrity, signer and source", load: () => import("./verify.js") },
  {
    name: "report",
    summary: "Show receipts as text, Markdown, HTML, JUnit, SARIF or to GitHub",
    load: () => import("./report.js"),
  },
  { name: "keygen", summary: "Make a key pair for signing receipts", load: () => import("./keygen.js") },
  { name: "schema", summary: "Print a document's JSON Schema, or list them", load: () => import("./schema.js") },
];
