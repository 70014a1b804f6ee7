import type { CommandEntry } from "../../frame/command.js";

export const gateCommands: CommandEntry[] = [
  {
    name: "init",
    summary: "Find and try the test command, and set the project up",
    load: () => import("../setup/init.js"),
  },
  {
    name: "check",
    summary: "Judge a change by its scope, and by the tests before and after it",
    load: () => import("./check.js"),
  },
  { name: "proposal init", summary: "Write the job envelope for a model", load: () => import("./proposal-init.js") },
  {
    name: "proposal schema",
    summary: "Print the JSON Schema of a reply to an envelope",
    load: () => import("./proposal-schema.js"),
  },
  { name: "proposal pack", summary: "Wrap a plain diff as a proposal", load: () => import("./proposal-pack.js") },
  {
    name: "proposal check",
    summary: "Judge a proposal against its envelope, with no repository",
    load: () => import("./proposal-check.js"),
  },
  {
    name: "proposal try",
    summary: "Test a proposal in a workspace and, if asked, promote it",
    load: () => import("./proposal-try.js"),
  },
];
