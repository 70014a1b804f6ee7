export const cases = [
  {
    title: "reports each test by its name, not each assertion",
    files: {
      "package.json": `{"scripts": {"test": "tape 'test/*.js'"}}`,
      "test/a.js": `const test = require("tape");
        test("ok", (t) => { t.equal(1, 1); t.comment("a remark"); t.equal(2, 2); t.end(); });
        test("bad", (t) => { t.equal(1, 1); t.equal(1, 2); t.end(); });
        test.skip("later", (t) => t.end());
        test("outer", (t) => { t.test("inner", (s) => { s.ok(true); s.end(); }); t.end(); });`,
      "test/b.js": 'require("tape")("ok", (t) => { t.pass(); t.end(); });',
    },
    commands: [
      ["npm", "test"],
      ["sh", "-c", "node test/a.js; node test/b.js"],
    ],
    expected: {
      "test/a.js::ok": "passed",
      "test/a.js::bad": "failed",
      "test/a.js::later": "skipped",
      "test/a.js::outer": "passed",
      "test/a.js::outer > inner": "passed",
      "test/b.js::ok": "passed",
    },
    messages: { "test/a.js::bad": "expected 2, got 1" },
    alone: "test/a.js::bad",
  },
  {
    title: "names the test that threw",
    files: {
      "test.js": 'const test = require("tape"); test("throws", () => { throw 1; }); test("next", (t) => t.end());',
    },
    commands: [["node", "test.js"]],
    expected: { "test.js::throws": "failed" },
    run: { problem: "bad_report" },
  },
];
