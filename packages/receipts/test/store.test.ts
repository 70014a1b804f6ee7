import { readdirSync } from "node:fs";
import { prepareReceiptsFolder, validateFile, verifyReceipts, writeReceipt } from "@counterfoil/receipts/internal";
import { expect, it } from "vitest";
import { tempFolder } from "#support";
import { edit, keyPair, record, sample } from "./record.js";

it("gives equal receipts written at once their own names, places and signatures", async () => {
  const [out, { sign, keys }] = [tempFolder(), keyPair()];
  await Promise.all(Array.from({ length: 20 }, () => writeReceipt(sample("pass"), { out, sign })));
  expect(await verifyReceipts([out], { keys })).toMatchObject({ ok: true, ledgers: [{ entries: 20 }] });
  expect(readdirSync(out)).toHaveLength(41);
});

it("discards what a writer left before it reached the ledger", async () => {
  const out = tempFolder({ ".pending": "{ half", ".pending-signature": "{" });
  await writeReceipt(sample("pass"), { out });
  expect(readdirSync(out)).toEqual([expect.stringMatching(/\.json$/), "ledger.jsonl"]);
});

it.each([
  ["a BOM and CRLF", (text) => `\ufeff${text.replaceAll("\n", "\r\n")}`],
  ["bare CRs", (text) => text.replaceAll("\n", "\r")],
  ["no final newline", (text) => text.trim()],
  ["blank lines", (text) => `${text} \n\n`],
])("extends a ledger saved with %s", async (_, save) => {
  const { out, ledger } = await record();
  edit(ledger, save);
  await writeReceipt(sample("pass"), { out });
  expect(await verifyReceipts([out])).toMatchObject({ ok: true, ledgers: [{ entries: 4 }] });
});

it("refuses, before any work, a ledger that it would garble", async () => {
  const { out, ledger } = await record();
  edit(ledger, (text) => Buffer.from(`\ufeff${text}`, "utf16le"));
  expect(() => prepareReceiptsFolder(out)).toThrow(expect.objectContaining({ code: "ledger_unwritable" }));
});

it("seals text that was cut in the middle of a character", async () => {
  const { path, receipt } = await writeReceipt({ ...sample("pass"), task: "\ud83d" }, { out: tempFolder() });
  expect([receipt.task, validateFile(path).valid]).toEqual(["\ufffd", true]);
});

it("writes no receipt that is too large to read", async () => {
  const out = tempFolder();
  const body = { schema_version: "counterfoil.run.v1", status: "fail", task: "€".repeat(90 * 2 ** 20) };
  await expect(writeReceipt(body, { out })).rejects.toMatchObject({ code: "too_large" });
  expect(readdirSync(out)).toEqual([]);
});
