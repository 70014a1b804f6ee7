const header = 'import test from "ava";\n';

export const cases = [
  {
    title: "reports each test, a failed hook, and a file that does not load",
    files: {
      "package.json": '{"type": "module", "scripts": {"test": "c8 ava"}}',
      "test/a.js": `${header}test("ok", (t) => t.pass()); test("bad", (t) => t.is(1, 2, "why")); test("crash", () => null.x);
        test.skip("later", () => {}); test.todo("todo"); test.failing("known", (t) => t.fail());`,
      "test/b.js": `${header}import "./missing.js";`,
      "test/c.js": `${header}test.before(() => { throw new Error("unready"); }); test("hidden", (t) => t.pass());`,
      "test/d.js": `${header}test.only("chosen", (t) => t.pass()); test("left out", (t) => t.pass());`,
    },
    commands: [["npm", "test"]],
    expected: {
      "test/a.js::ok": "passed",
      "test/a.js::bad": "failed",
      "test/a.js::crash": "failed",
      "test/a.js::later": "skipped",
      "test/a.js::todo": "skipped",
      "test/a.js::known": "skipped",
      "test/b.js": "failed unloadable",
      "test/c.js": "failed unloadable",
      "test/d.js::chosen": "passed",
      "test/d.js::left out": "skipped",
    },
    messages: { "test/a.js::bad": "why", "test/a.js::crash": "TypeError", "test/c.js": "unready" },
    alone: "test/a.js::ok",
  },
  {
    title: "keeps the ids of its own TAP",
    files: {
      "package.json": '{"type": "module"}',
      "test/a.js": `${header}test("one", (t) => t.pass());`,
      "test/b.js": `${header}test("two", (t) => t.pass());`,
    },
    commands: [["node_modules/.bin/ava", "--tap"]],
    expected: { "a › one": "passed", "b › two": "passed" },
    alone: "b › two",
  },
];
