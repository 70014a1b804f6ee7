import { readFileSync } from "node:fs";
import { parsePatch } from "@counterfoil/patch";
import { withSource } from "@counterfoil/trial";
import { describe, expect, it } from "vitest";
import { tempFolder } from "#support";
import { checkProposal, createEnvelope, packProposal, replySchema } from "../src/index.js";
import { codes, edit, envelopeOf, proposalOf } from "./support.js";

const check = (envelope, proposal) => checkProposal(JSON.stringify(envelope), JSON.stringify(proposal));

// The verdicts are model-labelled; `touches` is what git changed.
const cases = readFileSync(new URL("patch-cases.jsonl", import.meta.url), "utf8")
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line));

describe("the patch cases", () => {
  it.each(cases)("$name: $expect", async ({ envelope, receipt, files, expect: verdict, touches }) => {
    const result = check(envelope, receipt);
    expect(result.ok).toBe(verdict === "accept");
    if (!result.ok) return;
    expect(result.touched).toEqual(touches.toSorted());
    await withSource({ dir: tempFolder(files) }, async (source) => {
      expect(await source.apply(await source.workingTree(), parsePatch(receipt.patch).files)).toMatchObject({
        ok: true,
      });
    });
  });
});

describe("checkProposal", () => {
  const envelope = envelopeOf({ constraints: { must_not_touch: [".env"] } });
  const good = proposalOf(envelope, edit("a.txt"), ["a.txt"]);

  it("gives every reason at once", () => {
    const bad = {
      job_id: "other",
      status: "applied",
      files: ["a.txt", ".env"],
      test_command: "echo",
      patch: "prose",
      notes: "",
    };
    expect(codes(check(envelope, bad))).toEqual([
      "invalid_value",
      "job_id_mismatch",
      "test_command_mismatch",
      "not_a_diff",
      "denied_change",
    ]);
  });

  it.each(["```json\n%\n```\n", "Here it is:\n\n```\n%\n```"])("says that a reply is fenced: %j", (frame) => {
    const { findings } = checkProposal(JSON.stringify(envelope), frame.replace("%", JSON.stringify(good)));
    expect(findings).toMatchObject([{ code: "invalid_json", message: expect.stringContaining("Markdown code fence") }]);
  });

  it("refuses a second patch key, which another reader might prefer", () => {
    const text = JSON.stringify(good).replace("{", `{"patch": ${JSON.stringify(edit(".env"))},`);
    expect(codes(checkProposal(JSON.stringify(envelope), text))).toEqual(["duplicate_key"]);
  });

  it.each([
    ["src", "src/a.txt", false],
    ["src/", "src/deep/a.txt", true],
    ["src/*.txt", "src/deep/a.txt", false],
    ["./a.txt", "a.txt", true],
    ["{{name}}/a,b.txt", "{{name}}/a,b.txt", true],
    ["!a.txt", "!a.txt", true],
  ])("the entry %s allows %s: %s", (entry, path, ok) => {
    const terms = envelopeOf({ allowlist: [entry] });
    expect(check(terms, proposalOf(terms, edit(path), [path])).ok).toBe(ok);
  });

  it.each([
    [{ allowlist: [] }, ["empty_allowlist", "undeclared_change"], false],
    [{ task: `Log in with ghp_${"aB3dE6gH9".repeat(4)}` }, ["secret_in_task"], false],
    [{ constraints: { must_not_tuch: ["a.txt"] } }, ["unknown_key"], false],
    [{ constraints: { must_not_touch: ["/etc"] } }, ["invalid_pattern"], false],
    [{ allowlist: ["a.txt", ".env", ".env.example"] }, ["env_allowlisted"], true],
  ])("judges the envelope too: %j", (overrides, expected, ok) => {
    const result = check(envelopeOf(overrides), good);
    expect([codes(result), result.ok]).toEqual([expected, ok]);
  });

  it("takes sixteen files unless the envelope says more", () => {
    const paths = Array.from({ length: 17 }, (_, index) => `f${index}`);
    const proposal = proposalOf(envelope, paths.map((path) => edit(path)).join(""), paths);
    expect(codes(check(envelopeOf({ allowlist: ["f*"] }), proposal))).toEqual(["too_many_files"]);
    expect(check(envelopeOf({ allowlist: ["f*"], constraints: { max_files: 17 } }), proposal).ok).toBe(true);
  });
});

describe("the model's side", () => {
  it("makes an envelope, its reply schema, and a proposal that passes", () => {
    const { value } = createEnvelope({ task: "Do it", allowlist: ["a.txt"], testCommand: ["pytest", "-k", "it's on"] });
    expect(value.test_command).toBe(String.raw`pytest -k 'it'\''s on'`);
    const envelope = JSON.stringify(value);
    expect(replySchema(envelope).value.properties).toMatchObject({
      job_id: { enum: [value.job_id] },
      files: { items: { enum: ["a.txt"] } },
    });
    const packed = packProposal(envelope, Buffer.from(`\ufeff${edit("a.txt")}`, "utf16le"));
    expect(checkProposal(envelope, JSON.stringify(packed.value))).toEqual({
      ok: true,
      touched: ["a.txt"],
      findings: [],
    });
  });

  it("packs a patch that the gate will reject, with a warning, but not one that it would corrupt", () => {
    const envelope = JSON.stringify(envelopeOf());
    expect(packProposal(envelope, edit("b.txt"))).toMatchObject({
      ok: true,
      findings: [{ code: "undeclared_change", severity: "warning" }],
    });
    expect(codes(packProposal(envelope, Buffer.from(edit("a.txt", "old", "é"), "latin1")))).toEqual([
      "invalid_unicode",
    ]);
  });
});
