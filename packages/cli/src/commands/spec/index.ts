import type { CommandEntry } from "../../frame/command.js";

export const specCommands: CommandEntry[] = [
  {
    name: "spec prove",
    summary: "Prove acceptance criteria with their tests",
    load: () => import("./prove.js"),
  },
  { name: "spec link", summary: "Find the tests for criteria that have none", load: () => import("./link.js") },
  { name: "spec init", summary: "Write a worked example and a contract for agents", load: () => import("./init.js") },
  { name: "spec propose", summary: "Draft an AssuranceSpec from a ProductSpec", load: () => import("./propose.js") },
  { name: "spec validate", summary: "Check the structure of AssuranceSpecs", load: () => import("./validate.js") },
  { name: "spec coverage", summary: "Show how much of the proof is designed", load: () => import("./coverage.js") },
  {
    name: "spec rebind",
    summary: "Pin a spec to its changed ProductSpec, keeping what still holds",
    load: () => import("./rebind.js"),
  },
  {
    name: "spec observe",
    summary: "Run each oracle on this tree and under its falsifier",
    load: () => import("./observe.js"),
  },
  { name: "spec gate", summary: "Block on an invalid, stale or unobserved spec", load: () => import("./gate.js") },
  {
    name: "spec ledgers",
    summary: "Show traceability and execution, each on its own",
    load: () => import("./ledgers.js"),
  },
  {
    name: "spec checklist",
    summary: "Show the evidence that each criterion needs and has",
    load: () => import("./checklist.js"),
  },
  { name: "spec claim", summary: "Show where each obligation stands, on eight axes", load: () => import("./claim.js") },
  { name: "spec obligations", summary: "List the obligations of a spec", load: () => import("./obligations.js") },
  { name: "spec obligation", summary: "Show one obligation", load: () => import("./obligation.js") },
  { name: "spec graph", summary: "Show the order in which to design obligations", load: () => import("./graph.js") },
  {
    name: "spec session begin",
    summary: "Pin a spec and its ProductSpec by digest",
    load: () => import("./session-begin.js"),
  },
  {
    name: "spec session check",
    summary: "Tell whether a pinned spec or ProductSpec has changed",
    load: () => import("./session-check.js"),
  },
  {
    name: "spec inventory",
    summary: "List the tests and scripts in the last commit",
    load: () => import("./inventory.js"),
  },
  {
    name: "spec owned-runner",
    summary: "Check the specs and pins that a configuration lists",
    load: () => import("./owned-runner.js"),
  },
  {
    name: "agent-run ingest",
    summary: "Check an agent's report against its ProductSpec",
    load: () => import("./ingest.js"),
  },
  {
    name: "agent-run reconcile",
    summary: "Set an agent's claims beside the observations",
    load: () => import("./reconcile.js"),
  },
];
