// Generated from schemas/ by scripts/generate.mjs. Do not edit.
import type { Schema } from "../shape.js";
import validate from "./validators/patch-proposal.v1.js";

export const patchProposalSchema = validate as Schema<PatchProposal>;

/**
 * A model's reply to a job envelope.
 */
export interface PatchProposal {
  /**
   * The envelope's.
   */
  job_id: string;
  /**
   * A reply proposes; it never applies.
   */
  status: "proposal";
  /**
   * Every path that the patch touches: both ends of a rename, but not the source of a copy.
   *
   * @minItems 1
   */
  files: string[];
  /**
   * The envelope's. It is compared, and never run.
   */
  test_command: string;
  /**
   * A unified diff, with paths from the project's folder.
   */
  patch: string;
  /**
   * The model's remarks. They are a claim, and are not judged.
   */
  notes: string;
}
