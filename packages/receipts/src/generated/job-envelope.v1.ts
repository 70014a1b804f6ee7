// Generated from schemas/ by scripts/generate.mjs. Do not edit.
import type { Schema } from "../shape.js";
import validate from "./validators/job-envelope.v1.js";

export const jobEnvelopeSchema = validate as Schema<JobEnvelope>;

/**
 * The terms of a job for a model: the task, the paths that its patch may touch, and the test that will judge it.
 */
export interface JobEnvelope {
  /**
   * For editors; not read.
   */
  $schema?: string;
  /**
   * Names the job. A proposal repeats it.
   */
  job_id: string;
  /**
   * What to do. It is sent to the model, so it must hold no secret.
   */
  task: string;
  /**
   * A hint for the model; not judged.
   */
  language?: string;
  /**
   * The paths that the patch may touch. An entry is one exact path, unless it has a wildcard or ends in /.
   *
   * @maxItems 10000
   */
  allowlist: string[];
  /**
   * The shell line that judges the patch. A proposal repeats it.
   */
  test_command: string;
  /**
   * Further terms.
   */
  constraints?: {
    /**
     * Paths, with all beneath them, that the patch may neither change nor copy. They win over the allowlist.
     *
     * @maxItems 10000
     */
    must_not_touch?: string[];
    /**
     * How many paths the patch may touch. Default: 16.
     */
    max_files?: number;
    /**
     * The only format there is.
     */
    patch_format?: "unified_diff";
    /**
     * The status that a reply must have.
     */
    result_must_be?: "proposal";
  };
}
