export const needs = ["bun", "--version"];

export const cases = [
  {
    title: "reports each test, a failed hook, and a file that does not load",
    files: {
      "package.json": '{"scripts": {"test": "bun test --timeout 9000"}}',
      "a.test.ts": `import { beforeAll, describe, expect, test } from "bun:test";
        describe("group", () => { test("ok", () => {}); test("bad", () => { expect(1).toBe(2); }); test.skip("later", () => {}); });
        test("crash", () => { null.x; });
        describe("unready", () => { beforeAll(() => { throw new Error("why"); }); test("hidden", () => {}); });`,
      "b.test.ts": 'import "./missing";',
    },
    commands: [
      ["bun", "run", "test"],
      ["bun", "test", "--reporter=junit", "--reporter-outfile", "own.xml"],
    ],
    expected: {
      "a.test.ts::group > ok": "passed",
      "a.test.ts::group > bad": "failed",
      "a.test.ts::group > later": "skipped",
      "a.test.ts::crash": "failed",
      "a.test.ts::unready": "failed unloadable",
      "b.test.ts": "failed unloadable",
    },
    messages: { "a.test.ts::group > bad": "Expected: 2", "a.test.ts::crash": "TypeError", "b.test.ts": "Cannot find" },
    alone: "a.test.ts::group > ok",
  },
  {
    title: "does not take a run that a test ended for a whole one",
    files: { "a.test.ts": 'import { test } from "bun:test"; test("quits", () => process.exit(0));' },
    commands: [["bun", "test"]],
    expected: {},
    run: { problem: "bad_report" },
  },
];
