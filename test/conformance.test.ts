import { spawnSync } from "node:child_process";
import { chmodSync, copyFileSync, mkdirSync, readdirSync, readFileSync, symlinkSync, truncateSync } from "node:fs";
import { dirname, join } from "node:path";
import { canonicalJson, sha256Hex } from "@counterfoil/core";
import { receiptDigest, schemaNames, schemaText, verifyReceipts } from "@counterfoil/receipts/internal";
import { createScope } from "@counterfoil/scope";
import { treeDigest } from "@counterfoil/snapshot/internal";
import Ajv from "ajv/dist/2020.js";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { counterfoil, lacks, repoRoot, tempFolder, tempRepo, writeFiles } from "#support";
import { TEXT_KINDS, UPPER_KINDS } from "../packages/cli/src/commands/record/kinds.js";
import { KINDS } from "../packages/receipts/src/kinds/index.js";
import { COMMON_CODES } from "../packages/receipts/src/kinds/kind.js";
import { LEDGER_CODES } from "../packages/receipts/src/ledger-chain.js";
import { SPEC_FORMAT_CODES } from "../packages/report/src/codes/spec-formats.js";

const corpus = (...parts) => join(repoRoot, "conformance", ...parts);
const readJson = (path) => JSON.parse(readFileSync(path, "utf8"));
const vectors = (name) => readJson(corpus("vectors", `${name}.json`)).cases;
const manifests = readdirSync(corpus("documents")).map((kind) => readJson(corpus("documents", kind, "manifest.json")));

const registered = { "ledger-entry.v1": LEDGER_CODES };
for (const { name, codes } of [...KINDS, ...UPPER_KINDS]) registered[name] = { ...registered[name], ...codes };
for (const { name } of TEXT_KINDS) registered[name] = { ...registered[name], ...SPEC_FORMAT_CODES[name] };

it("has a manifest for every kind, and a fixture for every common code", () => {
  expect(manifests.map(({ kind }) => kind).sort()).toEqual(Object.keys(registered).sort());
  const shown = manifests.flatMap(({ cases }) => cases.map(({ code }) => code));
  expect(shown).toEqual(expect.arrayContaining(Object.keys(COMMON_CODES)));
});

describe.each(manifests)("$kind", ({ kind, cases }) => {
  it("lists each of its files once, with the bytes that were frozen", () => {
    const files = readdirSync(corpus("documents", kind), { withFileTypes: true })
      .filter((entry) => entry.isFile() && entry.name !== "manifest.json")
      .map(({ name }) => `${name} ${sha256Hex(readFileSync(corpus("documents", kind, name)))}`);
    expect(cases.map(({ file, sha256 }) => `${file} ${sha256}`).sort()).toEqual(files.sort());
    expect(new Set(cases.map(({ description }) => description)).size).toBe(cases.length);
  });

  it("has a fixture for each registered code, and a registered code for each fixture", () => {
    const shown = cases.filter(({ valid }) => !valid).map(({ code }) => code);
    expect(shown).toEqual(expect.arrayContaining(Object.keys(registered[kind])));
    expect(Object.keys({ ...COMMON_CODES, ...registered[kind] })).toEqual(expect.arrayContaining(shown));
    expect(new Set(cases.map(({ valid }) => valid))).toEqual(new Set([true, false]));
  });

  it("gets from validate the verdict, code and place in the manifest", () => {
    const paths = cases.map(({ file, pad_to }) => {
      if (!pad_to) return corpus("documents", kind, file);
      const copy = join(tempFolder(), file);
      copyFileSync(corpus("documents", kind, file), copy);
      truncateSync(copy, pad_to);
      return copy;
    });
    const { documents } = counterfoil(["validate", "--json", ...paths]).json;
    cases.forEach(({ file, valid, code, pointer, line, column }, index) => {
      expect(documents[index].valid, file).toBe(valid);
      const place = JSON.parse(JSON.stringify({ code, pointer, line, column }));
      if (!valid) expect(documents[index].findings, file).toContainEqual(expect.objectContaining(place));
    });
  });
});

it.each(schemaNames())("ships %s as a valid, self-contained schema", (name) => {
  const text = schemaText(name);
  expect(text).toBe(readFileSync(join(repoRoot, "schemas", `${name}.schema.json`), "utf8"));
  expect(new Ajv().validateSchema(JSON.parse(text))).toBe(true);
  expect(text).not.toMatch(/"\$ref": "[^#]/);
});

describe("the vectors", () => {
  it("are the ones that were frozen", () => {
    const files = readdirSync(corpus("vectors")).filter((file) => file !== "SHA256SUMS");
    const sums = files.map((file) => `${sha256Hex(readFileSync(corpus("vectors", file)))}  ${file}\n`);
    expect(sums.join("")).toBe(readFileSync(corpus("vectors/SHA256SUMS"), "utf8"));
  });

  it.each(vectors("receipt-digest"))("receipt digest: $description", ({ receipt, canonical, sha256 }) => {
    expect(canonicalJson({ ...JSON.parse(receipt), sha256: undefined })).toBe(canonical);
    expect(receiptDigest(JSON.parse(receipt))).toBe(sha256);
  });

  it.each(vectors("tree-digest"))("tree digest: $description", async ({ entries, receipts_folder, digest }) => {
    const root = tempFolder();
    for (const { path, text, executable, link, folder } of entries) {
      mkdirSync(folder ? join(root, path) : dirname(join(root, path)), { recursive: true });
      if (link) symlinkSync(link, join(root, path));
      if (text !== undefined) writeFiles(root, { [path]: text });
      if (executable) chmodSync(join(root, path), 0o755);
    }
    expect(await treeDigest(root, { receiptsFolder: receipts_folder && join(root, receipts_folder) })).toBe(digest);
  });

  it.each(vectors("ledger"))("ledger: $description", async ({ files, head, errors }) => {
    const root = tempFolder(files);
    const { ledgers, findings } = await verifyReceipts([root]);
    expect(ledgers[0].head).toBe(head);
    expect(findings.map(({ code, path, line }) => ({ code, file: path.slice(root.length + 1), line }))).toEqual(errors);
  });

  it.each(vectors("scope"))("scope: $description", ({ declare, deny, paths }) => {
    const { judge } = createScope({ declare, deny });
    expect(Object.fromEntries(Object.keys(paths).map((path) => [path, judge(path)]))).toEqual(paths);
  });
});

describe.skipIf(lacks("/usr/bin/python3", "-c", "import jsonschema"))("the Python consumer", () => {
  const consumer = (...args) =>
    spawnSync("/usr/bin/python3", [join(repoRoot, "examples/python-consumer/consumer.py"), ...args], {
      encoding: "utf8",
    });

  it("agrees with the whole corpus", () => {
    expect(consumer()).toMatchObject({
      status: 0,
      stderr: "",
      stdout: expect.stringMatching(/^\d{2,} cases, 0 wrong\n$/),
    });
  });

  it("recomputes the digest of a real receipt, and notices an edit", () => {
    const cwd = tempFolder();
    counterfoil(["run", "--task", "café \u{1f600}\u007f", "--declare", "a", "--", "touch", "a"], { cwd });
    const name = join(
      "receipts",
      readdirSync(join(cwd, "receipts")).find((file) => file.endsWith(".json")),
    );
    const text = readFileSync(join(cwd, name), "utf8");
    expect(consumer(join(cwd, name))).toMatchObject({
      status: 0,
      stdout: expect.stringContaining(JSON.parse(text).sha256),
    });
    writeFiles(cwd, { [name]: text.replace("café", "tea") });
    expect(consumer(join(cwd, name)).status).toBe(1);
  });

  it("rejects a failed receipt that was changed to pass and hashed again", () => {
    const cwd = tempRepo({ "a.test.js": 'require("node:test")("adds", () => {});' });
    writeFiles(cwd, { "a.test.js": 'require("node:test")("adds", () => { throw 1; });' });
    for (const args of [["check"], ["run", "--declare", "{a,b}/*.js", "--json", "--", "touch", "c.js"]]) {
      const { json } = counterfoil(args.includes("--json") ? args : [...args, "--json"], { cwd });
      const forged = { ...json, status: "pass", findings: [] };
      const folder = tempFolder({
        real: JSON.stringify(json),
        forged: JSON.stringify({ ...forged, sha256: receiptDigest(forged) }),
      });
      expect(consumer(join(folder, "real"), join(folder, "forged"))).toMatchObject({
        status: 1,
        stdout: expect.stringMatching(/ ok\n.* status is pass, but the content gives fail\n$/),
      });
    }
  });

  it("reads any pattern as we do", () => {
    const joined = (parts, glue, maxLength) =>
      fc.array(fc.constantFrom(...parts), { minLength: 1, maxLength }).map((all) => all.join(glue));
    const pattern = joined(["a", "b", "/", "/", "*", "**", "?", ".", "{a,b/}", "{a}", "{,*}", "\\*", " "], "", 6);
    const path = joined(["a", "b", "ab", "*", "{a}", ".a"], "/", 3);
    const cases = fc.sample(fc.tuple(pattern, path), 3000).flatMap(([declared, name]) => {
      const scope = { declare: [declared], deny: [] };
      try {
        return [[scope, name, createScope(scope).judge(name)]];
      } catch {
        // No receipt holds a pattern that we refuse.
        return [];
      }
    });
    const script = "import json, sys, scope; print([c for c in json.load(sys.stdin) if scope.judge(*c[:2]) != c[2]])";
    const cwd = join(repoRoot, "examples/python-consumer");
    expect(cases.filter((each) => each[2] === "allowed").length).toBeGreaterThan(100);
    expect(
      spawnSync("/usr/bin/python3", ["-B", "-c", script], { cwd, input: JSON.stringify(cases), encoding: "utf8" }),
    ).toMatchObject({ stdout: "[]\n" });
  });
});
