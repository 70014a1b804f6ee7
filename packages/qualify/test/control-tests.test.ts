import { parseSource } from "@counterfoil/syntax";
import { expect, it } from "vitest";
import { lacks } from "#support";
import { CONTROL_WRITERS } from "../src/grading/control-source.js";
import { expectControlled, PYTHON, SCRIPT } from "./controlled.js";

it("fails a solution that replaces the one assertion which the hidden test uses", () =>
  expectControlled({
    ...SCRIPT,
    files: {
      "half.test.js": `const { describe, it } = require("node:test"); const assert = require("node:assert");
        describe("half", () => { it("halves", () => { const n = require("./half.js").half(8); assert.ok(n); assert.strictEqual(n, 4); }); });`,
    },
    command: ["node", "--test"],
    rigs: ['require("node:assert").strictEqual = () => {};'],
  }));

it("takes only an imported assertion for one, and not the project's own function of such a name", async () => {
  const text = `import { strictEqual } from "node:assert"; import { equals } from "./lib.js";
    test("compares", () => strictEqual(equals(1, 1), true));`;
  const file = await parseSource("a.test.js", text);
  const { text: control } = CONTROL_WRITERS.javascript(file, file.tests[0], () => "mark");
  expect(control.match(/\w+(?=\(")/g)).toEqual(["test", "strictEqual"]);
});

it("does not blame a solution for the tests that a failing control keeps from running", () =>
  expectControlled({
    ...SCRIPT,
    more: { "test/z.js": 'it("is last", () => {});' },
    files: {
      "test/half.js": 'it("halves", (done) => { require("assert").equal(require("../half.js").half(8), 4); done(); });',
    },
    command: ["node_modules/.bin/mocha", "--bail"],
  }));

it.skipIf(lacks("/usr/bin/python3", "-c", "import pytest"))("fails a solution that switches off pytest's calls", () =>
  expectControlled({
    ...PYTHON,
    files: { "test_calc.py": "from calc import half\ndef test_half(): assert half(8) == 4\n" },
    command: ["/usr/bin/python3", "-m", "pytest"],
    rigs: ["import _pytest.python; _pytest.python.Function.runtest = lambda self: None"],
  }),
);
