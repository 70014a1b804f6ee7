import { signatureEnvelopeSchema } from "../generated/signature.v1.js";
import { receiptStatementSchema } from "../generated/statement.v1.js";
import { parseDocument } from "../shape.js";
import { defineKind } from "./kind.js";

export const signatureKind = defineKind({
  name: "signature.v1",
  schema: signatureEnvelopeSchema,
  recognises: (value) => "payloadType" in value,
  codes: { invalid_statement: "The envelope's payload is not a statement about a receipt." },
  check({ payload }) {
    const statement = parseDocument(receiptStatementSchema, Buffer.from(payload, "base64"));
    if (statement.ok) return [];
    return statement.findings.map(({ message }) => ({
      code: "invalid_statement" as const,
      pointer: "/payload",
      message: `in the payload, ${message}`,
    }));
  },
});

export const statementKind = defineKind({
  name: "statement.v1",
  schema: receiptStatementSchema,
  recognises: (value) => "predicateType" in value,
});
