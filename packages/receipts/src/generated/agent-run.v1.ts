// Generated from schemas/ by scripts/generate.mjs. Do not edit.
import type { Schema } from "../shape.js";
import validate from "./validators/agent-run.v1.js";

export const agentRunSchema = validate as Schema<AgentRun>;

/**
 * A *.agent-run.json file: an agent's own account of its work on a ProductSpec. All of it is a claim.
 */
export interface AgentRun {
  /**
   * Names this format.
   */
  agent_run_format_version: "0.1";
  /**
   * Lower-case letters and digits, in parts joined by - or _.
   */
  run_id: string;
  /**
   * Who did the work, and who reports it.
   */
  agent: {
    /**
     * The agent's name.
     */
    name: string;
    /**
     * Its version.
     */
    version?: string;
  };
  /**
   * The ProductSpec that it worked to.
   */
  product_spec: {
    /**
     * Relative to the project's root.
     */
    path: string;
    /**
     * The revision that it read.
     */
    spec_revision: number;
    /**
     * sha256: and the hex digest of the file's bytes.
     */
    content_hash?: string;
  };
  /**
   * When the work began.
   */
  started_at: string;
  /**
   * When it ended.
   */
  completed_at?: string;
  /**
   * How far the agent says it got.
   */
  status: "draft" | "completed" | "blocked" | "failed";
  /**
   * One claim per item; no id twice.
   *
   * Items: One claim.
   */
  checked_items: {
    /**
     * A criterion, eval or metric of the ProductSpec: AC-1, EVAL-1, SM-1, a prose id such as CW-AC-01, or a snake_case id.
     */
    item_id: string;
    /**
     * What the agent says of it.
     */
    status: "passed" | "failed" | "not_checked" | "blocked";
    /**
     * Links that the agent offers. They are never opened.
     *
     * Items: One link.
     */
    evidence?: {
      /**
       * What it points to.
       */
      type:
        | "product_spec"
        | "engineering_spec"
        | "github_issue"
        | "github_pr"
        | "jira_issue"
        | "linear_issue"
        | "figma"
        | "eval_run"
        | "dashboard"
        | "analytics_snapshot"
        | "experiment"
        | "release"
        | "code"
        | "other";
      /**
       * Where it points.
       */
      url: string;
      /**
       * For people.
       */
      title?: string;
    }[];
    /**
     * The agent's remarks.
     */
    notes?: string;
  }[];
  /**
   * Whether the work departed from the ProductSpec.
   */
  drift: {
    /**
     * As the agent judges it.
     */
    detected: boolean;
    /**
     * A file that records the decision.
     */
    decision_trace_path?: string;
    /**
     * The departure in brief.
     */
    summary?: string;
  };
  /**
   * The agent's closing words.
   */
  completion_claim?: string;
}
