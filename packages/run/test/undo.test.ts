import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { receiptDigest } from "@counterfoil/receipts/internal";
import fc from "fast-check";
import { describe, expect, it, vi } from "vitest";
import { applyEdits, describeTree, sh, tempFolder, treeEdits } from "#support";
import { beginWork, diffReceipt, endWork, pruneCache, runCommand, undoReceipt } from "../src/internal.js";

async function ran(files, script, declare = ["mine"]) {
  const dir = tempFolder(files);
  const first = describeTree(dir);
  const written = await runCommand({ dir, declare, undoable: true, out: tempFolder(), command: ["sh", "-ec", script] });
  return { dir, first, ...written, read: (path) => readFileSync(join(dir, path), "utf8") };
}

const refusals = ({ findings }) => findings.map(({ code, path }) => [code, path].filter(Boolean).join(" "));

it("random edits, then undo --all, give back the first tree; a dry run foretells it and a repeat does nothing", async () => {
  const property = fc.asyncProperty(treeEdits, treeEdits, async (first, second) => {
    const dir = tempFolder();
    applyEdits(dir, first);
    const original = describeTree(dir);
    await beginWork({ dir, undoable: true, out: tempFolder() });
    applyEdits(dir, second);
    const [edited, { path }] = [describeTree(dir), await endWork({ dir })];

    const planned = undoReceipt(path, { all: true, dryRun: true });
    expect(describeTree(dir)).toEqual(edited);
    const done = undoReceipt(path, { all: true });
    expect(done.findings).toEqual([]);
    expect(describeTree(dir)).toEqual(original);
    expect(done.undone).toMatchObject(planned.undone);
    expect(undoReceipt(path, { all: true })).toMatchObject({ ok: true, undone: [] });
  });
  await fc.assert(property, { numRuns: 100 });
});

describe("undo", () => {
  it("puts back only the breaches, and leaves older and later work", async () => {
    const files = { mine: "1", edited: "2", gone: "3", moved: "4", key: "5", untracked: "6" };
    const script = "echo x | tee mine edited; rm gone; mv moved there; chmod 600 key; mkdir new; ln -s key new/link";
    const { dir, first, path, read } = await ran(files, script);
    writeFileSync(join(dir, "later"), "7");
    expect(undoReceipt(path).ok).toBe(true);
    expect(describeTree(dir)).toEqual({ ...first, mine: expect.anything(), later: expect.anything() });
    expect([read("mine"), read("later")]).toEqual(["x\n", "7"]);
  });

  it("refuses a path that changed since, does the rest, and keeps what it replaces", async () => {
    const { dir, path, read } = await ran({ a: "1", b: "2" }, "echo x > a; echo y > b");
    writeFileSync(join(dir, "a"), "the user's");
    const result = undoReceipt(path);
    expect(refusals(result)).toEqual(["changed_since a"]);
    expect([read("a"), read("b"), readFileSync(result.undone[0].replaced, "utf8")]).toEqual(["the user's", "2", "y\n"]);
  });

  it("never writes through a folder that has become a link", async () => {
    const { dir, path } = await ran({ "d/a": "1", "d/b": "2" }, "rm d/a");
    const elsewhere = tempFolder();
    sh(dir, `rm -r d; ln -s ${elsewhere} d`);
    expect(refusals(undoReceipt(path))).toEqual(["through_symlink d/a"]);
    expect(describeTree(elsewhere)).toEqual({});
  });

  it("refuses an altered receipt, even one that was sealed again", async () => {
    const { path, receipt, read } = await ran({ mine: "1" }, "echo x > mine");
    const altered = { ...receipt, scope: { ...receipt.scope, declare: [] } };
    writeFileSync(path, JSON.stringify(altered));
    expect(refusals(undoReceipt(path))).toEqual(["digest_mismatch"]);
    writeFileSync(path, JSON.stringify({ ...altered, sha256: receiptDigest(altered) }));
    expect(refusals(undoReceipt(path))).toEqual(["not_kept", "not_kept mine"]);
    expect(read("mine")).toBe("x\n");
  });

  it("finishes what an interrupted undo began", async () => {
    const { dir, first, path } = await ran({ a: "1", b: "2" }, "mv a c; echo x > b");
    sh(dir, "rm c");
    expect(undoReceipt(path).ok).toBe(true);
    expect(describeTree(dir)).toEqual(first);
  });

  it("keeps a renamed file whose old name is taken", async () => {
    const { dir, path, read } = await ran({ a: "1" }, "mv a c");
    writeFileSync(join(dir, "a"), "the user's");
    const result = undoReceipt(path);
    expect(refusals(result)).toEqual(["changed_since c", "changed_since a"]);
    expect(read("c")).toBe("1");
  });

  it("restores a name that is not UTF-8", async () => {
    const dir = tempFolder();
    const name = Buffer.concat([Buffer.from(`${dir}/`), Buffer.of(0xff)]);
    writeFileSync(name, "1");
    const { path } = await runCommand({
      dir,
      declare: [],
      undoable: true,
      out: tempFolder(),
      command: ["sh", "-c", "rm *"],
    });
    undoReceipt(path);
    expect(readFileSync(name, "utf8")).toBe("1");
  });

  it("names what did not fit under the cap, and leaves it alone", async () => {
    vi.stubEnv("COUNTERFOIL_STORE_MIB", "1");
    const { path, receipt, read } = await ran({ big: "x".repeat(2 ** 21), small: "s" }, "echo > big; echo > small");
    vi.unstubAllEnvs();
    expect(receipt.findings).toContainEqual(expect.objectContaining({ code: "not_kept", path: "big" }));
    expect(refusals(undoReceipt(path))).toEqual(["not_kept big"]);
    expect([read("big"), read("small")]).toEqual(["\n", "s"]);
  });
});

it("pruning spares recent runs and open work", async () => {
  const { path } = await ran({ a: "pruned" }, "rm a");
  const dir = tempFolder({ b: "spared" });
  await beginWork({ dir, declare: [], undoable: true, out: tempFolder() });
  expect(pruneCache().freed_bytes).toBe(0);
  expect(pruneCache({ days: 0 }).stored_bytes).toBe(6);
  expect(refusals(undoReceipt(path))).toEqual(["not_kept", "not_kept a"]);
  sh(dir, "rm b");
  expect(undoReceipt((await endWork({ dir })).path).undone).toEqual([{ path: "b", action: "restored" }]);
});

describe("diff", () => {
  it("shows the lines as the run left them, whatever came later", async () => {
    const { dir, path } = await ran({ "d/a": "one\ntwo\n", b: "" }, "printf 'one\\n2\\n' > d/a; printf '\\0' > b");
    sh(dir, "rm d/a");
    expect(diffReceipt(path, { path: "./d/" }).files).toMatchObject([
      { lines: ["@@ -1,2 +1,2 @@", " one", "-two", "+2"] },
    ]);
    expect(diffReceipt(path, { path: "b" }).files[0].note).toMatch(/binary/);
    expect(refusals(diffReceipt(path, { path: "c" }))).toEqual(["no_such_change"]);
  });

  it("masks secrets, and says when only they changed", async () => {
    const { path } = await ran({ ".env": "DB_PASSWORD=hunter2hunter2\n" }, "echo DB_PASSWORD=swordfish99 > .env");
    const result = diffReceipt(path);
    expect(JSON.stringify(result)).not.toMatch(/hunter2|swordfish/);
    expect(result.files[0].note).toMatch(/masked text changed/);
  });
});

it("diff masks by the patterns that were in force, whatever became of counterfoil.json and the folder", async () => {
  const dir = tempFolder({ "counterfoil.json": '{ "redact": ["ACME-[0-9]+"] }' });
  const command = ["sh", "-c", "echo { > counterfoil.json; echo id ACME-456 ZED-7 > f"];
  const { path } = await runCommand({ dir, redact: ["ZED-."], undoable: true, out: tempFolder(), command });
  const shown = () => diffReceipt(path, { path: "f" }).files[0].lines[1];
  expect(shown()).toMatch(/^\+id (?!.*(456|ZED-7))/);
  sh(dir, 'rm -r "$PWD"');
  expect(shown()).toMatch(/^\+id /);
});
