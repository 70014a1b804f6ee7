export const cases = [
  {
    title: "reports each test, and a file that cannot load",
    files: {
      "package.json": '{"scripts": {"test": "jest"}, "jest": {"reporters": ["summary"]}}',
      "a.test.js": `describe("group", () => {
          test("ok (1)", () => console.log("1..1\\nnot ok 1 - printed"));
          test("bad", () => expect(1).toBe(2));
          test.skip("later", () => {});
          test.todo("todo");
        });
        test.failing("known", () => expect(1).toBe(2));`,
      "b.test.js": 'require("./missing");',
      "c.test.js": 'jest.retryTimes(1); let tries = 0; test("lucky", () => expect(tries++).toBe(1));',
    },
    commands: [
      ["npm", "test"],
      ["node_modules/.bin/yarn", "test", "--runInBand"],
    ],
    expected: {
      "a.test.js::group > ok (1)": "passed",
      "a.test.js::group > bad": "failed",
      "a.test.js::group > later": "skipped",
      "a.test.js::group > todo": "skipped",
      "a.test.js::known": "skipped",
      "b.test.js": "failed unloadable",
      "c.test.js::lucky": "passed retried",
    },
    messages: { "a.test.js::group > bad": "Expected: 2", "b.test.js": "Cannot find module" },
    alone: "a.test.js::group > ok (1)",
  },
  {
    title: "is cut short by code that exits",
    files: { "package.json": "{}", "a.test.js": 'test("quits", () => process.exit(0));' },
    commands: [["node_modules/.bin/jest"]],
    expected: {},
    run: { problem: "bad_report", passed: false },
  },
];
