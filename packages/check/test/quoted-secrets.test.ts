import { expect, it } from "vitest";
import { tempRepo, writeFiles } from "#support";
import { check, codes } from "./support.js";

const project = (value, lead = "") => ({
  "key.js": `module.exports = "${value}";\n`,
  "key.test.js": `require("node:test")("key", () => {
  require("node:assert").equal(require("./key.js"), ${lead}"${value}");
});\n`,
});

const [OLD, NEW] = ["R7mK2xQ9vB4nT6yL1cW8zF3h", "J5dS0aP7gE2uX9bN4qM6tV1w"];

it.each([
  ["begin alike", "sk_live" + "_", "", {}],
  ["differ only at their ends", "ghp" + "_Lq8Zr3Vn5Tb7", '"" + "" + "" + ', {}],
  ["only the project's pattern knows", "acme-customer-number-", "", { redact: ["acme-customer-number-\\w+"] }],
])("a finding quotes no part of two secrets that %s", async (_, prefix, lead, config) => {
  const dir = tempRepo({ ...project(prefix + OLD, lead), "counterfoil.json": JSON.stringify(config) });
  writeFiles(dir, project(prefix + NEW, lead));
  const receipt = await check(dir, { command: ["node", "--test"] });
  expect(codes(receipt)).toContain("original_test_fails");
  for (const secret of [OLD, NEW])
    for (let at = 0; at + 6 <= secret.length; at++)
      expect(JSON.stringify(receipt)).not.toContain(secret.slice(at, at + 6));
});
