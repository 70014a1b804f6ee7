// Generated from schemas/ by scripts/generate.mjs. Do not edit.
import type { Schema } from "../shape.js";
import validate from "./validators/links.v1.js";

export const linksFileSchema = validate as Schema<LinksFile>;

/**
 * counterfoil-links.json: which tests stand for which acceptance criteria, where the tests do not cite them.
 */
export interface LinksFile {
  /**
   * Names this format.
   */
  schema_version: "counterfoil.links.v1";
  /**
   * One entry for each pair of a criterion and a test.
   *
   * Items: One criterion and one test.
   */
  links: {
    /**
     * Only a confirmed link counts. A rejected one is not proposed again.
     */
    status: "proposed" | "confirmed" | "rejected";
    /**
     * The file of criteria, relative to the root.
     */
    spec: string;
    /**
     * The requirement, rule or feature that holds the criterion, where several criteria have its id.
     */
    group?: string;
    /**
     * The criterion's id.
     */
    criterion: string;
    /**
     * The start of the criterion, for whoever decides on a proposal. It is never read.
     */
    text?: string;
    /**
     * The test as its source names it: FILE::NAME.
     */
    test: string;
    /**
     * A digest of the criterion's text. The link follows it to a new id, and stops counting if the text changes.
     */
    wording?: string;
    /**
     * A digest of the test's code. The link follows it to a new name or file.
     */
    body?: string;
  }[];
}
