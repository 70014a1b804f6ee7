import { sha256Hex } from "@counterfoil/core";
import { type ReceiptEvidence, receiptEvidenceSchema } from "../generated/receipt-evidence.v1.js";
import { fnmatch } from "../python/fnmatch.js";
import { pythonJsonOf } from "../python/json.js";
import { defineKind, type Fault } from "./kind.js";

type Body = ReceiptEvidence["receipt"];

export const receiptEvidenceKind = defineKind<ReceiptEvidence, string>({
  name: "receipt-evidence.v1",
  schema: receiptEvidenceSchema,
  recognises: (value) => "receipt" in value && (value.schema_version ?? 1) === 1,
  check({ receipt, sha256 }, text) {
    const faults: Fault[] = [];
    if (sha256Hex(pythonJsonOf(text, "receipt")) !== sha256) {
      const message = "sha256 does not match the content; the receipt was edited after it was written";
      faults.push({ code: "digest_mismatch", pointer: "/sha256", message });
    }
    const status = statusOf(receipt);
    if (status !== receipt.status) {
      const message = `status is "${receipt.status}", but the receipt's own content gives "${status}"`;
      faults.push({ code: "status_mismatch", pointer: "/receipt/status", message });
    }
    return faults;
  },
  receipt: { sealed: false },
});

function statusOf(receipt: Body): Body["status"] {
  if (receipt.exit_code === null || receipt.unexpected.length > 0) return "fail";
  if (receipt.declared_paths === null) return "unverified";
  return staysWithin(receipt.declared_paths, receipt) ? "pass" : "fail";
}

/** By that tool's rules, so that emptying `unexpected` does not make a pass. */
function staysWithin(declared: string[], { changes, cache }: Body): boolean {
  const cached = new Set(cache);
  const isDeclared = (path: string) => declared.some((entry) => entry === path || fnmatch(path, entry));
  const { added, modified, removed, mode_changed = [], renamed = [] } = changes;
  return (
    [...added, ...modified, ...removed, ...mode_changed].every((path) => cached.has(path) || isDeclared(path)) &&
    renamed.every(({ from, to }) => cached.has(from) || cached.has(to) || (isDeclared(from) && isDeclared(to)))
  );
}
