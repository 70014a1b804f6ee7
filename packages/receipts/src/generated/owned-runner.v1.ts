// Generated from schemas/ by scripts/generate.mjs. Do not edit.
import type { Schema } from "../shape.js";
import validate from "./validators/owned-runner.v1.js";

export const ownedRunnerConfigSchema = validate as Schema<OwnedRunnerConfig>;

/**
 * The specs and session pins that the owned-runner command checks.
 */
export interface OwnedRunnerConfig {
  /**
   * Names this format.
   */
  owned_runner_format_version: "0.1";
  /**
   * AssuranceSpecs, relative to the root.
   *
   * @minItems 1
   */
  spec_paths: string[];
  /**
   * Committed pins that must still hold.
   *
   * Items: One pin.
   */
  session_pins: {
    /**
     * The AssuranceSpec.
     */
    spec_path: string;
    /**
     * The saved output of session begin.
     */
    pin_path: string;
  }[];
  /**
   * Always true: an invalid spec fails the run.
   */
  validation_blocks: true;
  /**
   * Always true: no ledger fails the run.
   */
  ledgers_are_informational: true;
  /**
   * Fixed by the format.
   */
  execution_authority: "openagents_owned_runner";
  /**
   * Fixed by the format. spec gate has no such key.
   */
  github_hosted_ci: false;
}
