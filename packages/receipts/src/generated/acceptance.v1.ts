// Generated from schemas/ by scripts/generate.mjs. Do not edit.
import type { Schema } from "../shape.js";
import validate from "./validators/acceptance.v1.js";

export const acceptanceSchema = validate as Schema<Acceptance>;

/**
 * A person's word that one cause in a check is meant. It lives in the user's state folder.
 */
export interface Acceptance {
  /**
   * Names this format.
   */
  schema_version: "counterfoil.acceptance.v1";
  /**
   * The marks of the findings that it covers, as in the receipt's extensions.causes.
   *
   * @minItems 1
   */
  marks: string[];
  /**
   * Who accepted it.
   */
  by: string;
  /**
   * Why, redacted.
   */
  reason: string;
  /**
   * When, in UTC.
   */
  at: string;
}
