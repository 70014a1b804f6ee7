export const cases = [
  {
    title: "reports each test with its project, and a retry as one test",
    files: {
      "playwright.config.js": 'module.exports = { retries: 1, workers: 1, projects: [{ name: "desk" }] };',
      "e2e/a.spec.js": `const { expect, test } = require("@playwright/test");
        test.describe("group", { tag: "@quick" }, () => { test("ok", () => {}); test.fixme("later", () => {}); });
        test("flaky", () => { expect(test.info().retry).toBe(1); });`,
    },
    commands: [["node_modules/.bin/playwright", "test"]],
    expected: {
      "[desk] e2e/a.spec.js::group > ok": "passed",
      "[desk] e2e/a.spec.js::group > later": "skipped",
      "[desk] e2e/a.spec.js::flaky": "passed retried",
    },
    alone: "[desk] e2e/a.spec.js::group > ok",
  },
  {
    title: "reports a file that does not load",
    files: { "a.spec.js": 'require("./missing");' },
    commands: [["node_modules/.bin/playwright", "test"]],
    expected: { "playwright test": "failed unloadable" },
    messages: { "playwright test": "Cannot find module" },
  },
];
