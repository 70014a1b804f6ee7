import type { CommandEntry } from "../../frame/command.js";

export const gateCommands: CommandEntry[] = [
  {
    name: "init",
    summary: "Find the project's test command, and write counterfoil.json",
    load: () => import("../setup/init.js"),
  },
  {
    name: "check",
    summary: "Find broken, skipped or weakened tests, and edits out of scope",
    load: () => import("./check.js"),
  },
  {
    name: "replay",
    summary: "Show a finding's proof: run the old and new test on its mutant",
    load: () => import("./replay.js"),
  },
  {
    name: "accept",
    summary: "Accept findings of the last check, with a reason",
    load: () => import("./accept.js"),
  },
  {
    name: "explain",
    summary: "Say what a code in square brackets means, and what to do about it",
    load: () => import("./explain.js"),
  },
  {
    name: "report",
    summary: "Show receipts as text, HTML, Markdown, JUnit, SARIF or annotations",
    load: () => import("../record/report.js"),
  },
];

export const proposalCommands: CommandEntry[] = [
  {
    name: "proposal init",
    summary: "Write an envelope: the task and the rules for a model's patch",
    load: () => import("./proposal-init.js"),
  },
  {
    name: "proposal schema",
    summary: "Print the JSON Schema that the model's reply must fit",
    load: () => import("./proposal-schema.js"),
  },
  { name: "proposal pack", summary: "Wrap a plain diff as a proposal", load: () => import("./proposal-pack.js") },
  {
    name: "proposal check",
    summary: "Check a proposal against its envelope, without running tests",
    load: () => import("./proposal-check.js"),
  },
  {
    name: "proposal try",
    summary: "Test a proposal in the sandbox, and apply it if asked",
    load: () => import("./proposal-try.js"),
  },
];
