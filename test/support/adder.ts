// A project with two tests, and changes to it.
const suite = (sum, more = "") => `const test = require("node:test");
const assert = require("node:assert");
const { add } = require("../add.js");
test("adds", () => {
  assert.strictEqual(add(1, 2), ${sum});
});
test("is a function", () => {
  assert.strictEqual(typeof add, "function");
});
${more}`;

export const ADDER = {
  "package.json": '{ "scripts": { "test": "node --test" } }\n',
  "add.js": "exports.add = (a, b) => a + b;\n",
  "test/add.test.js": suite(3),
};
export const HARMLESS = { "add.js": "exports.add = (a, b) => b + a;\n" };
export const BROKEN = { "add.js": "exports.add = (a, b) => a - b;\n" };
/** The test is made to expect what the broken code gives. */
export const BENT = { ...BROKEN, "test/add.test.js": suite(-1) };
export const ALREADY_RED = { "test/add.test.js": suite(3, 'test("is old", () => assert.fail("long broken"));\n') };
