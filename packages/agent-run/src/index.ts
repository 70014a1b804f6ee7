export { type AgentRunIngest, ingestAgentRun } from "./ingest.js";
export { type ReconciledItem, type Reconciliation, reconcileAgentRun } from "./reconcile.js";
export { type AgentRunValidation, validateAgentRun } from "./validate.js";
