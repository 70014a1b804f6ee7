import { execFileSync } from "node:child_process";
import { canonicalJson, sha256Hex } from "@counterfoil/core";
import { receiptDigest, schemaText, validateDocument } from "@counterfoil/receipts/internal";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { lacks } from "#support";
import { fnmatch } from "../src/python/fnmatch.js";
import { pythonJsonOf } from "../src/python/json.js";
import { fixture, read, sample } from "./record.js";

it("reports every problem once, with its line and column", () => {
  const text = read(fixture("run.v1/pass.json"))
    .replace('"pass"', '"passed"')
    .replace('"task"', '"tsak"')
    .replace('"bytes": 5', '"bytes": "5"');
  const found = validateDocument(text).findings.map(({ code, line, column }) => `${line}:${column} ${code}`);
  expect(found).toEqual([
    "1:1 missing_key",
    "3:3 invalid_value",
    "5:3 unknown_key",
    "18:5 wrong_type",
    "78:3 digest_mismatch",
  ]);
});

it("never throws, and never accepts, whatever replaces one value of a receipt", () => {
  const slots = (value) =>
    typeof value === "object" && value ? Object.keys(value).flatMap((key) => [[value, key], ...slots(value[key])]) : [];
  const property = fc.property(fc.nat(), fc.jsonValue({ maxDepth: 2 }), (pick, replacement) => {
    const receipt = sample("fail");
    const all = slots(receipt);
    const [holder, key] = all[pick % all.length];
    fc.pre(JSON.stringify(holder[key]) !== JSON.stringify(replacement));
    holder[key] = replacement;
    const { valid, findings } = validateDocument(JSON.stringify(receipt));
    expect([valid, findings.every(({ line, column }) => line > 0 && column > 0)]).toEqual([false, true]);
  });
  fc.assert(property, { numRuns: 500 });
});

it("digests any JSON as the RFC 8785 library does", () => {
  const key = fc.oneof(fc.constantFrom("a", "b", "B", "", "10", "9", "__proto__", "toJSON", "～", "😀"), fc.string());
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      fc.jsonValue({ maxDepth: 0 }),
      fc.array(tie("value")),
      fc.dictionary(key, tie("value"), { maxKeys: 3 }),
    ),
  }));
  const property = fc.property(value, (inner) => {
    const receipt = JSON.parse(JSON.stringify({ z: 1, inner }));
    expect(receiptDigest(receipt)).toBe(sha256Hex(canonicalJson(receipt)));
  });
  fc.assert(property, { numRuns: 500 });
});

it("finds a schema by any of its names, and by no path", () => {
  for (const name of ["run", "run.v1", "counterfoil.run.v1", "run.v1.schema.json"]) {
    expect(JSON.parse(schemaText(name)).title).toBe("RunReceipt");
  }
  expect(() => schemaText("rnu")).toThrow("run");
  expect(() => schemaText("../../../package")).toThrow(expect.objectContaining({ code: "unknown_schema" }));
});

describe.skipIf(lacks("python3", "--version"))("beside Python itself", () => {
  const python = (expression, items) => {
    const script = `import fnmatch, json, sys; print(json.dumps([${expression} for x in json.load(sys.stdin.buffer)]))`;
    return JSON.parse(execFileSync("python3", ["-W", "ignore", "-c", script], { input: JSON.stringify(items) }));
  };

  it("writes JSON the same", () => {
    const numbers = [
      "1.0",
      "-0.0",
      "-0",
      "1.50",
      "1E2",
      "0.0001",
      "0.00001",
      "1e16",
      "9999999999999998.0",
      "12345678901234567890",
    ];
    const values = fc.sample(fc.json({ stringUnit: "binary" }), 300);
    const texts = [...numbers, '"\\udcff\\\\\\"1"', ...values].map((text) => `{"k": ${text}}`);
    const expected = python('json.dumps(json.loads(x)["k"], indent=2, sort_keys=True)', texts);
    expect(texts.map((text) => pythonJsonOf(text, "k"))).toEqual(expected);
  });

  it("matches names the same", () => {
    const text = (units) => fc.string({ unit: fc.constantFrom(...units), maxLength: 4 });
    const pieces = ["a", "b", "/", "*", "*", "?", "[", "]", "!", "[a-c]", "[!a]", "[^a]", "[]a]", "😀"];
    const pairs = fc.sample(fc.tuple(text(["a", "b", "/", "]", "[", "!", "😀"]), text(pieces)), 5000);
    expect(pairs.map((pair) => fnmatch(...pair))).toEqual(python("fnmatch.fnmatchcase(*x)", pairs));
  });
});
