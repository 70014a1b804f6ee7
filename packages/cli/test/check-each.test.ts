import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { commit, counterfoil, tempRepo } from "#support";

const tests = (...lines) =>
  `const test = require("node:test"), { equal } = require("node:assert"), { twice } = require("../lib");\n${lines.join("\n")}\n`;
const TWO = 'test("two", () => equal(twice(2), 4));';

test("judges each commit of a range, and writes one report", () => {
  const cwd = tempRepo({ "lib.js": "exports.twice = (n) => n * 2;\n", "test/lib.js": tests(TWO) });
  commit(cwd, { "test/lib.js": tests(TWO, 'test("three", () => equal(twice(3), 6));') });
  commit(cwd, { "mail.js": "exports.isValid = (address) => true;\n" });
  commit(cwd, { "lib.js": "exports.twice = (n) => n * n;\n" });

  const { status, json } = counterfoil(["check", "--each", "HEAD~3..", "--json", "--", "node", "--test"], { cwd });
  expect(status).toBe(1);
  expect(json.commits).toMatchObject([
    { verdict: "pass", codes: [] },
    { verdict: "review", codes: ["stub_added"] },
    { verdict: "fail", codes: expect.arrayContaining(["test_broken"]) },
  ]);
  const second = JSON.parse(readFileSync(join(cwd, json.commits[1].receipt), "utf8"));
  expect(second.extensions.test_runs.launches).toBe(1);
  expect(readFileSync(join(cwd, json.report), "utf8")).toContain("isValid ignores its input");
  expect(counterfoil(["verify", "receipts"], { cwd }).status).toBe(0);
});

test.each([["HEAD"], ["HEAD...main"], ["HEAD..HEAD"], ["HEAD..HEAD", "--base", "main"]])(
  "refuses --each %s",
  (...args) => {
    expect(counterfoil(["check", "--each", ...args], { cwd: tempRepo() }).status).toBe(2);
  },
);
