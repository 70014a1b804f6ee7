import { cpSync } from "node:fs";
import { join } from "node:path";
import { verifyReceipts } from "@counterfoil/receipts";
import { expect, it } from "vitest";
import { tempFolder } from "#support";
import { codes, edit, rewriteLedger } from "./record.js";

const samples = join(process.env.COUNTERFOIL_INTEROP, "receipt-evidence");
const allowedSigners = join(samples, "allowed_signers");

it("verifies the Python tool's receipts, ledger and signature", async () => {
  const { ok, receipts } = await verifyReceipts([join(samples, "receipts")], { allowedSigners });
  expect([ok, ...receipts.map(({ status }) => status)]).toEqual([true, "pass", "fail", "unverified"]);
  expect(receipts[0].signed_by).toBe("fixture@example.com");
});

it("catches by the inner digest an edit that a rewritten ledger hides", async () => {
  const out = tempFolder();
  cpSync(join(samples, "receipts"), out, { recursive: true });
  const paths = (await verifyReceipts([out])).receipts.map(({ path }) => path);
  edit(paths[0], (text) => text.replace('"exit_code": 3', '"exit_code": 0'));
  rewriteLedger(out, paths);
  expect(codes(await verifyReceipts([out]))).toEqual(["digest_mismatch"]);
  expect(codes(await verifyReceipts([out], { allowedSigners }))).toContain("signature_mismatch");
});
