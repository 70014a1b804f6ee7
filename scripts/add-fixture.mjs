// Freezes one file of conformance/documents/KIND/ into that folder's manifest. The CLI must be built.
//   node scripts/add-fixture.mjs FILE (valid | EXPECTED_CODE) "what it shows" [--seal]
// --seal first renews the receipt's sha256, so that the fixture is wrong for its one reason alone.
import { spawnSync } from "node:child_process";
import { hash } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import Ajv from "ajv/dist/2020.js";
import { readJson, root } from "./lib/workspace.mjs";

const JSON_CODES = ["too_large", "too_deep", "invalid_json", "duplicate_key", "number_out_of_range"];

const [path, expected, description, flag] = process.argv.slice(2);
const file = basename(path);
const kind = basename(dirname(path));
const manifestPath = join(dirname(path), "manifest.json");
const schemaPath = join(root, "schemas", `${kind}.schema.json`);
const save = (to, value) => writeFileSync(to, `${JSON.stringify(value, null, 2)}\n`);

function refuse(message) {
  console.error(`${path}: ${message}`);
  process.exit(1);
}

function seal() {
  const { sha256, ...body } = readJson(path);
  const sorted = (_, value) =>
    value?.constructor === Object
      ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
      : value;
  save(path, { ...body, sha256: hash("sha256", JSON.stringify(body, sorted)) });
}

function caughtBy(code) {
  if (!/\.jsonl?$/.test(file)) return "rules";
  if (JSON_CODES.includes(code)) return "json";
  const text = readFileSync(path, "utf8");
  const values = (file.endsWith(".jsonl") ? text.trim().split("\n") : [text]).map((each) => JSON.parse(each));
  const fits = new Ajv({ strict: false, validateFormats: false }).compile(readJson(schemaPath));
  return values.every((value) => fits(value)) ? "rules" : "schema";
}

const manifest = existsSync(manifestPath) ? readJson(manifestPath) : { kind, cases: [] };
if (manifest.cases.some((each) => each.file === file)) refuse("is frozen; add a new file instead");
if (flag === "--seal") seal();

const cli = join(root, "packages/cli/dist/bin/counterfoil.js");
const { findings } = JSON.parse(spawnSync(process.execPath, [cli, "validate", "--json", path]).stdout).documents[0];
const errors = findings.filter(({ severity }) => severity === "error");
const error = errors.find(({ code }) => code === expected);
if (expected === "valid" ? errors.length > 0 : !error) refuse(`expected ${expected}, got ${JSON.stringify(errors)}`);

const { code, pointer, line, column } = error ?? {};
const fault = error && { code, pointer, line, column, caught_by: caughtBy(code) };
manifest.cases.push({ file, description, valid: !error, ...fault, sha256: hash("sha256", readFileSync(path)) });
save(manifestPath, manifest);
