// Generated from schemas/ by scripts/generate.mjs. Do not edit.
import type { Schema } from "../shape.js";
import validate from "./validators/signature.v1.js";

export const signatureEnvelopeSchema = validate as Schema<SignatureEnvelope>;

/**
 * ID.intoto.jsonl: a DSSE envelope that signs a statement about the receipt ID.json.
 */
export interface SignatureEnvelope {
  /**
   * Says that the payload is an in-toto Statement.
   */
  payloadType: "application/vnd.in-toto+json";
  /**
   * The statement (statement.v1), in either base64 alphabet.
   */
  payload: string;
  /**
   * Signatures over the DSSE pre-authentication encoding of the type and payload.
   *
   * @minItems 1
   * @maxItems 32
   *
   * Items: One signature.
   */
  signatures: {
    /**
     * Hex SHA-256 of the public key's SPKI DER. A hint only: it is not signed.
     */
    keyid?: string;
    /**
     * Ed25519, or ECDSA P-256 over SHA-256 in DER; in either base64 alphabet.
     */
    sig: string;
    [k: string]: unknown;
  }[];
  [k: string]: unknown;
}
