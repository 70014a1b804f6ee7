import { execFileSync } from "node:child_process";
import { copyFileSync, readFileSync, renameSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { verifyReceipts, writeReceipt } from "@counterfoil/receipts";
import { treeDigest } from "@counterfoil/snapshot/internal";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { tempFolder, writeFiles } from "#support";
import { codes, edit, fixture, read, record, rewriteLedger, sample } from "./record.js";

const withoutLine = (index) => (text) => text.split("\n").toSpliced(index, 1).join("\n");

it("judges the record, not the work, and says what it did not check", async () => {
  const { out, paths } = await record();
  const result = await verifyReceipts([out]);
  expect(result).toMatchObject({
    ok: true,
    shape: "pass",
    integrity: "pass",
    signer: "not_checked",
    source: "not_checked",
  });
  expect(result.receipts.map(({ path }) => path)).toEqual(paths);
  expect(result.receipts[0].status).toBe("fail");
  expect(result.limitations.map(({ code }) => code)).toEqual([
    "signer_unchecked",
    "tail_unchecked",
    "source_unchecked",
  ]);
});

it("keeps shape and integrity apart", async () => {
  const edited = await record();
  edit(edited.paths[1], (text) => text.replace("auth bug", "other bug"));
  expect(await verifyReceipts([edited.out])).toMatchObject({ shape: "pass", integrity: "fail" });

  const out = tempFolder();
  await writeReceipt({ ...sample("fail"), status: "pass" }, { out });
  expect(await verifyReceipts([out])).toMatchObject({ shape: "fail", integrity: "pass" });
});

it("notices any one changed byte that is not space", async () => {
  const { out, paths, ledger } = await record();
  const { head } = (await verifyReceipts([out])).ledgers[0];
  const property = fc.asyncProperty(
    fc.constantFrom(ledger, ...paths),
    fc.nat(),
    fc.integer({ min: 1, max: 255 }),
    async (path, at, flip) => {
      const original = readFileSync(path);
      const changed = Buffer.from(original);
      changed[at % changed.length] ^= flip;
      fc.pre(changed.toString().trim() !== original.toString().trim());
      writeFileSync(path, changed);
      const { ok } = await verifyReceipts([out], { heads: [head] });
      writeFileSync(path, original);
      expect(ok).toBe(false);
    },
  );
  await fc.assert(property, { numRuns: 200 });
});

it("finds every wrong digest in a folder large enough to be shared between cores", async () => {
  const out = tempFolder();
  const honest = read(fixture("run.v1/pass.json"));
  const paths = Array.from({ length: 6000 }, (_, index) => join(out, `${index}.json`));
  const forged = paths.filter((_, index) => index % 97 === 0);
  for (const path of paths) writeFileSync(path, honest);
  for (const path of forged) edit(path, (text) => text.replace("auth bug", "other bug"));
  rewriteLedger(out, paths);
  const { findings } = await verifyReceipts([out]);
  expect(findings.map(({ code, path }) => [code, path])).toEqual(forged.map((path) => ["digest_mismatch", path]));
});

it("accepts a head that the ledger has grown past, and misses one that was dropped", async () => {
  const { out, paths, ledger } = await record();
  const heads = [(await verifyReceipts([out])).ledgers[0].head.toUpperCase()];
  const later = await writeReceipt(sample("pass"), { out });
  expect((await verifyReceipts([out], { heads })).ok).toBe(true);
  for (const path of [later.path, paths[2]]) rmSync(path);
  edit(ledger, (text) => text.split("\n").slice(0, 2).join("\n"));
  expect((await verifyReceipts([out])).ok).toBe(true);
  expect(codes(await verifyReceipts([out], { heads }))).toEqual(["head_not_found"]);
  expect(codes(await verifyReceipts([tempFolder()], { heads }))).toEqual(["head_not_found"]);
  await expect(verifyReceipts([out], { heads: ["abc"] })).rejects.toMatchObject({ code: "invalid_head" });
});

it.each([
  ["CRLF", (text) => text.replaceAll("\n", "\r\n")],
  ["a BOM", (text) => `\ufeff${text}`],
  ["UTF-16", (text) => Buffer.from(`\ufeff${text}`, "utf16le")],
])("reads a record saved again with %s", async (_, save) => {
  const { out, paths, ledger } = await record();
  const clean = await verifyReceipts([out]);
  for (const path of [ledger, ...paths]) edit(path, save);
  const result = await verifyReceipts([out]);
  expect(result).toMatchObject({ ok: true, ledgers: clean.ledgers });
  expect(codes(result)).toEqual(Array(3).fill("receipt_reencoded"));
});

it("names a formatter as the cause when only the layout differs", async () => {
  const { out, paths } = await record();
  edit(paths[0], (text) => JSON.stringify(JSON.parse(text)));
  const { findings } = await verifyReceipts([out]);
  expect(findings).toMatchObject([
    { code: "receipt_edited", path: paths[0], message: expect.stringContaining("formatters") },
  ]);
});

describe("a folder", () => {
  it("is read with its subfolders, each once, and without other JSON", async () => {
    const root = tempFolder({ "package.json": "{}", "node_modules/x/ledger.jsonl": "junk" });
    const first = await record({ out: join(root, "receipts/a") });
    await record({ out: join(root, "receipts/b/c") });
    symlinkSync(root, join(root, "loop"));
    const result = await verifyReceipts([root, first.out, first.ledger, first.paths[0]]);
    expect([result.ok, result.ledgers.length, result.receipts.length]).toEqual([true, 2, 6]);
  });

  it("fails without its ledger or with no receipt, and gives no verdict when absent", async () => {
    const { out, ledger } = await record();
    rmSync(ledger);
    expect(codes(await verifyReceipts([out]))).toEqual(Array(3).fill("ledger_missing"));
    for (const files of [{}, { "ledger.jsonl": "" }]) {
      expect(await verifyReceipts([tempFolder(files)])).toMatchObject({
        status: "fail",
        findings: [{ code: "no_receipts" }],
      });
    }
    await expect(verifyReceipts([join(out, "none")])).rejects.toMatchObject({ code: "file_not_found" });
  });

  it("names any JSON slipped in beside the ledger", async () => {
    const { out, paths } = await record();
    copyFileSync(paths[1], join(out, "copy.json"));
    writeFiles(out, { "other.json": "{}", "notes.txt": "" });
    const added = (await verifyReceipts([out])).findings.filter(({ code }) => code === "receipt_unlisted");
    expect(added.map(({ path }) => basename(path))).toEqual(["copy.json", "other.json"]);
  });

  it("still verifies after a kill between the ledger line and the rename", async () => {
    const { out, paths } = await record();
    renameSync(paths[2], join(out, ".pending"));
    expect((await verifyReceipts([out])).ok).toBe(true);
    edit(join(out, ".pending"), (text) => `${text} `);
    expect(codes(await verifyReceipts([out]))).toEqual(["receipt_missing"]);
  });

  it.each(["../x.json", "/etc/hostname", "sub/x.json", "..\\x.json", ".."])(
    "refuses the ledger path %s",
    async (file) => {
      const line = JSON.stringify({ file, prev: "0".repeat(64), sha256: "0".repeat(64) });
      const result = await verifyReceipts([tempFolder({ "ledger.jsonl": line })]);
      expect([result.ok, result.receipts, codes(result)]).toEqual([false, [], ["ledger_path_outside"]]);
    },
  );

  it("opens neither a link nor a pipe in a receipt's place", async () => {
    const { out, paths } = await record();
    const outside = join(tempFolder(), "moved.json");
    renameSync(paths[0], outside);
    symlinkSync(outside, paths[0]);
    rmSync(paths[1]);
    execFileSync("mkfifo", [paths[1]]);
    expect(codes(await verifyReceipts([out]))).toEqual(["receipt_not_a_file", "receipt_not_a_file"]);
  });

  it("explains a merge conflict in the ledger", async () => {
    const { out, ledger } = await record();
    edit(ledger, (text) => `${text}<<<<<<< HEAD\n`);
    expect((await verifyReceipts([out])).findings).toMatchObject([
      { line: 4, message: expect.stringContaining("merge") },
    ]);
  });
});

describe("a file", () => {
  it("is checked against the ledger beside it, but its neighbours are not opened", async () => {
    const { out, paths, ledger } = await record();
    edit(paths[0], () => "junk");
    expect(await verifyReceipts([paths[1]])).toMatchObject({ ok: true, receipts: [{ path: paths[1] }] });
    edit(ledger, withoutLine(0));
    expect(codes(await verifyReceipts([paths[1]]))).toEqual(["ledger_broken"]);
    rewriteLedger(out, [paths[2]]);
    expect(codes(await verifyReceipts([paths[1]]))).toEqual(["receipt_unlisted"]);
  });

  it("verifies alone, and through a link that the caller names", async () => {
    const link = join(tempFolder(), "latest.json");
    symlinkSync(fixture("run.v1/pass.json"), link);
    const result = await verifyReceipts([link]);
    expect(result).toMatchObject({ ok: true, integrity: "pass" });
    expect(result.limitations.map(({ code }) => code)).toContain("no_ledger");
  });

  it("must be a receipt", async () => {
    expect(codes(await verifyReceipts([fixture("config.v1/full.counterfoil.json")]))).toEqual(["not_a_receipt"]);
  });
});

describe("the source", () => {
  async function receiptFor(dir, out) {
    const after = await treeDigest(dir, { receiptsFolder: join(dir, "receipts") });
    return (await writeReceipt({ ...sample("pass"), tree: { before: after, after } }, { out })).path;
  }

  it("is asked of a folder's newest receipt, and of each named file", async () => {
    const against = tempFolder({ a: "1" });
    const out = join(against, "receipts");
    const first = await receiptFor(against, out);
    writeFiles(against, { a: "2" });
    expect(await verifyReceipts([out], { against })).toMatchObject({ ok: false, status: "stale", integrity: "pass" });
    const second = await receiptFor(against, out);
    const { receipts } = await verifyReceipts([out], { against });
    expect(receipts.map(({ source }) => source)).toEqual(["not_checked", "pass"]);
    expect((await verifyReceipts([first, second], { against })).findings).toMatchObject([
      { code: "source_stale", path: first },
    ]);
    edit(first, (text) => text.replace("auth", "other"));
    expect((await verifyReceipts([first], { against })).status).toBe("fail");
  });

  it("is unknown, not a pass, for a receipt that names no tree", async () => {
    const path = join(tempFolder(), "python.json");
    writeFileSync(path, read(fixture("receipt-evidence.v1/pass.json")));
    expect(await verifyReceipts([path], { against: tempFolder() })).toMatchObject({ ok: false, status: "unknown" });
  });
});
