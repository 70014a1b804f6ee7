const one = (title) => `require("node:test")("${title}", () => {});`;

export const cases = [
  {
    title: "reports each test, behind any wrapper",
    files: {
      "package.json": '{"scripts": {"test": "node --test --test-reporter dot"}}',
      "test/a.test.js": `const { test, describe, it } = require("node:test");
        describe("group", () => { it("ok", () => {}); it("bad", () => { throw new Error("why"); }); it.skip("later"); it.todo("todo"); });
        test("twin", () => {}); test("twin", () => {});`,
      "test/b.test.js": one("twin"),
      "test/unloadable.test.js": 'require("node:test"); require("./missing");',
      "test/quits.test.js": 'require("node:test"); process.exit(0);',
      "test/script.js": 'require("node:assert").ok(true);',
    },
    commands: [
      ["node", "--test"],
      [process.execPath, "--test", "--test-reporter=tap", "--test-reporter-destination=out.tap"],
      ["npm", "test"],
      ["node_modules/.bin/yarn", "test"],
    ],
    expected: {
      "test/a.test.js::group > ok": "passed",
      "test/a.test.js::group > bad": "failed",
      "test/a.test.js::group > later": "skipped",
      "test/a.test.js::group > todo": "skipped",
      "test/a.test.js::twin": "passed",
      "test/a.test.js::twin #2": "passed",
      "test/b.test.js::twin": "passed",
      "test/script.js": "passed ran",
      "test/unloadable.test.js": "failed unloadable",
    },
    messages: { "test/a.test.js::group > bad": "why", "test/unloadable.test.js": "Cannot find module" },
    alone: "test/a.test.js::group > ok",
    run: { passed: false, cutFiles: ["test/quits.test.js"] },
  },
  {
    title: "reports a failure whatever was thrown",
    files: {
      "test/a.js": `const test = require("node:test");
        test("function", () => require("node:assert").deepEqual({ sum() {} }, 3));
        test("bare", () => { throw Object.assign(Object.create(null), { status: 404 }); });
        test("symbol", () => { throw Symbol("odd"); });
        test("last", () => {});`,
    },
    commands: [["node", "--test"]],
    expected: {
      "test/a.js::function": "failed",
      "test/a.js::bare": "failed",
      "test/a.js::symbol": "failed",
      "test/a.js::last": "passed",
    },
    messages: { "test/a.js::function": "AssertionError", "test/a.js::bare": "404", "test/a.js::symbol": "odd" },
  },
  {
    title: "reports each package of a monorepo by its own path",
    files: {
      "package.json": '{"workspaces": ["packages/*"], "private": true}',
      "pnpm-workspace.yaml": "packages: [packages/*]",
      "packages/a/package.json": '{"name": "a", "version": "1.0.0", "scripts": {"test": "node --test"}}',
      "packages/a/test/x.js": one("ok"),
      "packages/b/package.json": '{"name": "b", "version": "1.0.0", "scripts": {"test": "mocha"}}',
      "packages/b/test/x.js": 'it("ok", () => {});',
    },
    commands: [
      ["npm", "test", "--workspaces"],
      ["node_modules/.bin/yarn", "workspaces", "run", "test"],
      ["node_modules/.bin/pnpm", "--recursive", "test"],
    ],
    expected: { "packages/a/test/x.js::ok": "passed", "packages/b/test/x.js::ok": "passed" },
    alone: "packages/b/test/x.js::ok",
  },
  {
    title: "leaves out a runner that a test starts",
    files: {
      "outer.test.js": `require("node:test")("outer", () => {
        require("node:child_process").spawnSync("node", ["--test", "inner.js"], { env: { ...process.env, NODE_TEST_CONTEXT: undefined } });
      });`,
      "inner.js": "throw 1;",
    },
    commands: [["node", "--test"]],
    expected: { "outer.test.js::outer": "passed" },
  },
  {
    title: "is no pass with no test",
    files: { "a.txt": "" },
    commands: [["node", "--test"]],
    expected: {},
    run: { passed: false },
  },
];
