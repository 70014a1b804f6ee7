export { type AgentRunIngest, ingestAgentRun } from "./ingest.js";
export { type Reconciliation, reconcileAgentRun } from "./reconcile.js";
export { type AgentRunValidation, validateAgentRun } from "./validate.js";
