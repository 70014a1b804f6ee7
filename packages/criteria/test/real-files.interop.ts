import { readFileSync } from "node:fs";
import { join } from "node:path";
import { maybeSpec, readSpec } from "@counterfoil/criteria";
import { expect, it } from "vitest";

const read = (name) => readFileSync(join(process.env.COUNTERFOIL_INTEROP, "criteria", name));

it.each(JSON.parse(read("index.json")).files)("reads $file", async ({ file, format, path, criteria, ids }) => {
  const spec = await readSpec(path, read(file), { found: true });
  // The index counts Spec Kit's numbered requirements, and not the scenarios of its stories.
  const isScenario = ({ id }) => format === "spec-kit" && !/^[A-Z]+-\d/.test(id);
  const scenarios = format === "spec-kit" ? (String(read(file)).match(/^\d+\. \*\*Given\*\*/gm) ?? []) : [];
  const listed = spec.criteria.filter((each) => !isScenario(each));
  expect(spec.criteria.filter(isScenario)).toHaveLength(scenarios.length);
  expect([maybeSpec(path), spec.format, listed.length]).toEqual([!path.includes("/archive/"), format, criteria]);
  if (ids) expect(listed.map(({ id }) => id)).toEqual(ids);
  // A user may name a copy that lies anywhere, and was saved on Windows.
  const copy = `\ufeff${read(file).toString().replace(/\r?\n/g, "\r\n")}`;
  expect(await readSpec(file, Buffer.from(copy, "utf16le"))).toEqual({ ...spec, path: file });
});
