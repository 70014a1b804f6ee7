export const cases = [
  {
    title: "reports each test, each failed hook, and an error outside any test",
    files: {
      "package.json": '{"type": "module", "scripts": {"test": "vitest"}}',
      "a.test.js": `import { beforeAll, describe, it } from "vitest";
        describe("group", () => { it("ok", () => {}); it("bad", () => { throw new Error("why"); }); it.todo("todo"); });
        describe("unready", () => { beforeAll(() => { throw new Error(); }); it("hidden", () => {}); });
        it.fails("known", () => { throw new Error(); });`,
      "b.test.js": 'import "./missing.js";',
      "c.test.js": `import { it } from "vitest";
        it("leaks", async () => { Promise.reject(new Error("late")); await new Promise((done) => setTimeout(done, 20)); });`,
    },
    commands: [
      ["npm", "test"],
      ["node_modules/.bin/vitest", "run", "--reporter=json", "--outputFile=own.json"],
    ],
    expected: {
      "a.test.js::group > ok": "passed",
      "a.test.js::group > bad": "failed",
      "a.test.js::group > todo": "skipped",
      "a.test.js::unready": "failed unloadable",
      "a.test.js::known": "skipped",
      "b.test.js": "failed unloadable",
      "c.test.js::leaks": "passed",
      "c.test.js::unhandled error": "failed ran",
    },
    messages: { "a.test.js::group > bad": "why" },
    alone: "a.test.js::group > ok",
    run: { borrowed: true },
  },
];
