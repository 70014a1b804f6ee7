import { SUBJECT } from "../../assurance/test/project.js";

export const RUN = "work.agent-run.json";

/** `claims` maps an item's id to its status. */
export const agentRun = (claims, pin = {}) =>
  JSON.stringify({
    agent_run_format_version: "0.1",
    run_id: "work-1",
    agent: { name: "agent" },
    product_spec: { path: SUBJECT, spec_revision: 1, ...pin },
    started_at: "2026-01-01T00:00:00Z",
    status: "completed",
    checked_items: Object.entries(claims).map(([item_id, status]) => ({ item_id, status })),
    drift: { detected: false },
  });
