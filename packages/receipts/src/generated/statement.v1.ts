// Generated from schemas/ by scripts/generate.mjs. Do not edit.
import type { Schema } from "../shape.js";
import validate from "./validators/statement.v1.js";

export const receiptStatementSchema = validate as Schema<ReceiptStatement>;

/**
 * What a signature vouches for: an in-toto Statement about one receipt file and its place in the ledger.
 */
export interface ReceiptStatement {
  /**
   * Names the in-toto Statement format.
   */
  _type: "https://in-toto.io/Statement/v1";
  /**
   * The one receipt file.
   *
   * @minItems 1
   * @maxItems 1
   *
   * Items: A file, by name and content.
   */
  subject: {
    /**
     * Its name in the ledger.
     */
    name: string;
    /**
     * Its content.
     */
    digest: {
      /**
       * Hex SHA-256 of the file's bytes.
       */
      sha256: string;
      [k: string]: unknown;
    };
    [k: string]: unknown;
  }[];
  /**
   * Names this predicate.
   */
  predicateType: "urn:counterfoil:attestation:receipt:v1";
  /**
   * What is said of the receipt. Later releases may add keys.
   */
  predicate: {
    /**
     * The receipt's format.
     */
    schema_version: string;
    /**
     * The receipt's verdict, repeated for policy engines.
     */
    status?: string;
    /**
     * The receipt's place in its ledger.
     */
    ledger: {
      /**
       * The prev of its line, which stands for every line before it.
       */
      prev: string;
      [k: string]: unknown;
    };
    [k: string]: unknown;
  };
  [k: string]: unknown;
}
