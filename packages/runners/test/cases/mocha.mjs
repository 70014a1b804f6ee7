const files = {
  "package.json": '{"scripts": {"test": "mocha"}}',
  Makefile: ".PHONY: test\ntest:\n\t@node_modules/.bin/mocha --reporter dot\n",
  "test/a.js": `describe("group", () => {
      it("ok", () => console.log("1..1\\nnot ok 1 - printed"));
      it("bad", () => require("node:assert").equal(1, 2));
      it.skip("later", () => {});
      it("lucky", function () { this.retries(1); if (!this.test.currentRetry()) throw new Error("again"); });
    });
    describe("unready", () => { before(() => { throw new Error("no database"); }); it("hidden", () => {}); });
    describe("untidy", () => { after(() => { throw new Error("leak"); }); it("fine", () => {}); });`,
  "test/b.js": 'require("./missing");',
  "test/c.mjs": 'it("module", () => {});',
};

export const cases = [
  {
    title: "reports each test, each failed hook, and a file that cannot load",
    files,
    commands: [
      ["npm", "test"],
      ["make", "test"],
    ],
    expected: {
      "test/a.js::group > ok": "passed",
      "test/a.js::group > bad": "failed",
      "test/a.js::group > later": "skipped",
      "test/a.js::group > lucky": "passed retried",
      "test/a.js::unready": "failed unloadable",
      "test/a.js::untidy > fine": "passed",
      "test/a.js::untidy": "failed ran",
      "test/b.js": "failed unloadable",
      "test/c.mjs::module": "passed",
    },
    messages: { "test/a.js::group > bad": "1 == 2", "test/a.js::unready": "no database" },
    alone: "test/a.js::group > bad",
  },
  {
    title: "keeps the ids of its own TAP",
    files: { "test/a.js": 'describe("#group", () => it("ok", () => {}));' },
    commands: [["node_modules/.bin/mocha", "--reporter", "tap"]],
    expected: { "group ok": "passed" },
  },
  {
    title: "reports in parallel mode",
    files: {
      "test/a.js": 'describe("group", () => it("ok", () => {}));',
      "test/b.js": 'it("bad", () => { throw new Error("no"); });',
    },
    commands: [["node_modules/.bin/mocha", "--parallel", "--jobs", "2"]],
    expected: { "test/a.js::group > ok": "passed", "test/b.js::bad": "failed" },
  },
  {
    title: "says when it bailed",
    files: {
      ".mocharc.json": '{"bail": true}',
      "test/a.js": 'it("bad", () => { throw new Error(); }); it("next", () => {});',
    },
    commands: [["node_modules/.bin/mocha"]],
    expected: { "test/a.js::bad": "failed" },
    run: { stoppedEarly: true },
  },
  {
    title: "names the test in which it died",
    files: { "test/a.js": 'it("ok", () => {}); it("quits", () => process.exit(0)); it("next", () => {});' },
    commands: [["node_modules/.bin/mocha"]],
    expected: { "test/a.js::ok": "passed", "test/a.js::quits": "failed" },
    run: { problem: "bad_report" },
  },
  {
    title: "loses nothing to a last hook that ends the process",
    files: { "test/a.js": 'after(() => process.exit(0)); it("bad", () => { throw new Error(); });' },
    commands: [["node_modules/.bin/mocha"]],
    expected: { "test/a.js::bad": "failed" },
    run: { exitCode: 0, passed: false },
  },
  {
    title: "is joined by the TAP of another step",
    files: { "test/a.js": 'it("ok", () => {});', "t/cli.sh": "echo 1..1; echo 'not ok 1 - help'" },
    commands: [["sh", "-c", "node_modules/.bin/mocha && sh t/cli.sh"]],
    expected: { "test/a.js::ok": "passed", help: "failed" },
  },
];
