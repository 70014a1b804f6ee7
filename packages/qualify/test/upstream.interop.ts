import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { qualifyTask } from "@counterfoil/qualify";
import { validateDocument } from "@counterfoil/receipts";
import Ajv from "ajv/dist/2020.js";
import { expect, it } from "vitest";
import { repoRoot, tempFolder } from "#support";

const upstream = (...parts) => join(process.env.COUNTERFOIL_INTEROP, "qualification", ...parts);
const read = (...parts) => readFileSync(join(...parts), "utf8");
const published = readdirSync(upstream("receipts"));
const root = join(repoRoot, "examples/corpus");

function faultsBy(schema, file) {
  const ajv = new Ajv({ strict: false }).addSchema(JSON.parse(read(upstream("schemas/common.schema.json"))));
  const validate = ajv.compile(JSON.parse(read(upstream("schemas", `${schema}.schema.json`))));
  return validate(JSON.parse(read(file))) ? [] : validate.errors;
}

it.each(published)("accepts %s, and refuses it without any one of its keys", (name) => {
  const receipt = JSON.parse(read(upstream("receipts", name)));
  expect(validateDocument(read(upstream("receipts", name)))).toEqual({
    valid: true,
    kind: "codevetter-qualification.v2",
    findings: [],
  });
  for (const key of Object.keys(receipt))
    expect(validateDocument(JSON.stringify({ ...receipt, [key]: undefined })).valid, key).toBe(false);
});

it("writes upstream's bytes, but for the id and the hashes", async () => {
  const out = join(tempFolder(), "receipt.json");
  await qualifyTask({ root, task: "keep-zero-typed", out, receipts: tempFolder() });
  const blanked = (text) => text.replace(/[0-9a-f]{64}/g, "").replace(/"task_id": ".*"/, "");
  for (const name of published) expect(blanked(read(out))).toBe(blanked(read(upstream("receipts", name))));
  expect(faultsBy("qualification-receipt-v2", out)).toEqual([]);
});

it.each([
  ["corpus-index", "corpus.json"],
  ["task-manifest", "tasks/keep-zero/task.json"],
  ["fixture-bundle", "tasks/keep-zero/fixture.json"],
  ["acceptance-contract", "tasks/keep-zero/acceptance-contract.json"],
  ["known-good-change", "tasks/keep-zero/known-good.json"],
])("ships an example that fits upstream's %s", (schema, file) => {
  expect(faultsBy(schema, join(root, file))).toEqual([]);
});
