// What each runner must do for the engine: tell which tests reach a mutant, stay warm, and outlive a mutant that hangs.
import { describe, expect, test } from "vitest";
import { commit, lacks, tempRepo, writeFiles } from "#support";
import { installRunners } from "../../runners/test/support.js";
import { check } from "./support.js";

const JS = `const FARES = { child: 2, adult: 7 };
function fare(age, zones) {
  let total = age < 16 ? FARES.child : FARES.adult;
  while (zones > 1) {
    total += 3;
    zones -= 1;
  }
  return total;
}
function unused(n) {
  return n + 1;
}
`;
/** For a runner that is slow to start, so that there are few mutants. */
const SHORT_JS = "function fare(age) {\n  return age < 16 ? 2 : 13;\n}\n";
const PYTHON = `FARES = {"child": 2, "adult": 7}
def fare(age, zones):
    total = FARES["child"] if age < 16 else FARES["adult"]
    while zones > 1:
        total += 3
        zones -= 1
    return total
def unused(n):
    return n + 1
`;

const script = (command, header, wrap, { isModule = false, extension = "js" } = {}) => ({
  command: ["npm", "test"],
  files: {
    "package.json": JSON.stringify({ scripts: { test: command }, ...(isModule && { type: "module" }) }),
    [`lib.${extension}`]: `${JS}${isModule ? "export" : "module.exports ="} { fare, unused };\n`,
  },
  tests: (checks) => ({
    [`test/fare.test.${extension}`]: [
      header,
      isModule ? 'import assert from "node:assert";' : 'const assert = require("node:assert");',
      isModule ? 'import { fare } from "../lib.js";' : 'const { fare } = require("../lib.js");',
      ...Object.entries(checks).map(([name, condition]) => wrap(name, condition)),
    ].join("\n"),
  }),
});
const asserting = (word) => (name, condition) => `${word}("${name}", () => { assert.ok(${condition}); });`;
const python = (command, header, indent, self) => ({
  command,
  needs: [command[0], "--version"],
  files: { "lib.py": PYTHON },
  tests: (checks) => ({
    "test_fare.py": `import unittest\nfrom lib import fare\n${header}${Object.entries(checks)
      .map(([name, condition]) => `${indent}def test_${name}(${self}):\n${indent}    assert ${condition}\n`)
      .join("")}`,
  }),
});

/** A component that shows a fare. Its top runs each time that it is rendered. */
const component = (path, text, plugin, fare) => ({
  command: ["node_modules/.bin/vitest", "run"],
  isSlow: true,
  files: { "package.json": '{"type": "module"}', [path]: text, "vitest.config.js": plugin },
  tests: (checks) => ({
    "fare.test.js": [
      `import { expect, test } from "vitest";\nimport Fare from "./${path}";\n${fare}`,
      ...Object.entries(checks).map(
        ([name, check]) => `test("${name}", async () => { expect(await ${check}).toBe(true); });`,
      ),
    ].join("\n"),
  }),
});

const PROJECTS = {
  "node:test": script("node --test", 'const test = require("node:test");', asserting("test")),
  "node:test with modules": script("node --test", 'import test from "node:test";', asserting("test"), {
    isModule: true,
  }),
  jest: script("jest", "", asserting("test")),
  mocha: script("mocha", "", asserting("it")),
  "mocha with modules": script("mocha", "", asserting("it"), { isModule: true }),
  vitest: script("vitest run", 'import { test } from "vitest";', asserting("test"), {
    isModule: true,
    extension: "ts",
  }),
  tape: script(
    "tape 'test/*.js'",
    'const test = require("tape");',
    (name, condition) => `test("${name}", (t) => { t.ok(${condition}); t.end(); });`,
  ),
  "ava, whose tests start a program": {
    command: ["npm", "test"],
    isSlow: true,
    files: {
      "package.json": '{"scripts": {"test": "ava"}}',
      "cli.js": `${SHORT_JS}console.log(fare(...process.argv.slice(2).map(Number)));\n`,
    },
    tests: (checks) => ({
      "test/fare.js": [
        'const test = require("ava");',
        'const fare = (...args) => Number(require("node:child_process").execFileSync("node", ["cli.js", ...args]));',
        ...Object.entries(checks).map(([name, condition]) => `test("${name}", (t) => { t.true(${condition}); });`),
      ].join("\n"),
    }),
  },
  vue: component(
    "Fare.vue",
    `<template><p>{{ total }}</p></template>
    <script setup lang="ts">
    const props = withDefaults(defineProps<{ age: number; zones: number; step?: number }>(), { step: 3 });
    defineEmits(["pay"]);
    const total: number = (props.age < 16 ? 2 : 7) + props.step * (props.zones - 1) // in pounds
    </script>`,
    'import vue from "@vitejs/plugin-vue";\nexport default { plugins: [vue()] };',
    `import { h } from "vue";
    import { renderToString } from "vue/server-renderer";
    const fare = async (age, zones) => Number((await renderToString(h(Fare, { age, zones }))).match(/\\d+/));`,
  ),
  svelte: component(
    "Fare.svelte",
    `<script module>const base = (age) => (age < 16 ? 2 : 7);</script>
    <script>
    let { age, zones } = $props();
    const total = $derived(base(age) + 3 * (zones - 1));
    </script><p>{total}</p>`,
    `import { compile } from "svelte/compiler";
    export default { plugins: [{ transform: (text, id) => id.endsWith(".svelte") ? compile(text, { generate: "server" }).js : null }] };`,
    `import { render } from "svelte/server";
    const fare = async (age, zones) => Number(render(Fare, { props: { age, zones } }).body.match(/\\d+/));`,
  ),
  bun: {
    ...script("bun test", 'import { test } from "bun:test";', asserting("test"), { isModule: true, extension: "ts" }),
    needs: ["bun", "--version"],
  },
  "playwright, with the code in a browser": {
    command: ["node_modules/.bin/playwright", "test"],
    needs: ["chromium", "--version"],
    isSlow: true,
    files: {
      "playwright.config.js": `const executablePath = require("node:child_process").execSync("command -v chromium").toString().trim();
        module.exports = { use: { launchOptions: { executablePath, args: ["--disable-background-networking"] } } };`,
      "index.html": '<script src="lib.js"></script>',
      "lib.js": SHORT_JS,
    },
    tests: (checks) => ({
      "fare.spec.js": [
        'const { expect, test } = require("@playwright/test");',
        'test.beforeEach(({ page }) => page.goto("file://" + __dirname + "/index.html"));',
        ...Object.entries(checks).map(
          ([name, condition]) =>
            `test("${name}", async ({ page }) => { expect(await page.evaluate(() => ${condition})).toBe(true); });`,
        ),
      ].join("\n"),
    }),
  },
  pytest: python(["pytest-3", "-q"], "", "", ""),
  unittest: python(["python3", "-m", "unittest"], "class Fares(unittest.TestCase):\n", "    ", "self"),
  go: {
    command: ["go", "test", "./..."],
    needs: ["go", "version"],
    files: {
      "go.mod": "module shop\n\ngo 1.19\n",
      "lib.go":
        "package shop\n\nfunc fare(age, zones int) int {\n\ttotal := 7\n\tif age < 16 {\n\t\ttotal = 2\n\t}\n\tfor zones > 1 {\n\t\ttotal += 3\n\t\tzones--\n\t}\n\treturn total\n}\n\nfunc unused(n int) int { return n + 1 }\n",
    },
    tests: (checks) => ({
      "fare_test.go": `package shop\n\nimport "testing"\n\n${Object.entries(checks)
        .map(
          ([name, condition]) =>
            `func Test_${name}(t *testing.T) {\n\tif !(${condition}) {\n\t\tt.Fatal("wrong")\n\t}\n}\n`,
        )
        .join("")}`,
    }),
  },
  cargo: {
    command: ["cargo", "test", "--offline"],
    needs: ["cargo", "--version"],
    files: {
      ".gitignore": "target\nCargo.lock\n",
      "Cargo.toml": '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n',
      "src/lib.rs":
        "pub fn fare(age: i32, mut zones: i32) -> i32 {\n    let mut total = if age < 16 { 2 } else { 7 };\n    while zones > 1 {\n        total += 3;\n        zones -= 1;\n    }\n    total\n}\npub fn unused(n: i32) -> i32 { n + 1 }\n",
    },
    tests: (checks) => ({
      "tests/fare.rs": `use shop::fare;\n${Object.entries(checks)
        .map(([name, condition]) => `#[test]\nfn ${name}() { assert!(${condition}); }\n`)
        .join("")}`,
    }),
  },
};

PROJECTS.nextest = {
  ...PROJECTS.cargo,
  command: ["cargo", "nextest", "run", "--offline"],
  needs: ["cargo", "nextest", "--version"],
  isSlow: true,
};

const CHECKS = { child: "fare(15, 1) == 2", adult: "fare(16, 3) == 13" };

describe.each(Object.entries(PROJECTS))("%s", (_, { command, needs, files, tests, isSlow }) => {
  async function edit(adult) {
    const dir = installRunners(tempRepo({ ".gitignore": "node_modules\n__pycache__\n", ...files, ...tests(CHECKS) }));
    commit(dir);
    writeFiles(dir, tests({ ...CHECKS, adult }));
    // On a busy machine these runners need more than the usual two minutes.
    return check(dir, { command, ...(isSlow && { mutate: 260 }) });
  }
  const testIf = test.skipIf(needs && lacks(...needs));

  testIf("a loosened test is shown a bug that it now misses", async () => {
    const { extensions, findings } = await edit("fare(16, 3) > 9");
    expect(extensions.edited_tests).toMatchObject([
      { outcome: "weaker", mutant: { patch: expect.stringContaining("@@") } },
    ]);
    expect(findings.map(({ code }) => code)).toEqual(["tests_weakened"]);
  });

  // To try every mutant would take these runners a minute or more, and nothing in that is their own.
  if (isSlow) return;

  testIf("a reworded test is cleared in few processes, with no mutant in code that it does not run", async () => {
    const { extensions, findings } = await edit("fare(16, 3) - 13 == 0");
    expect([extensions.edited_tests, findings]).toMatchObject([[{ outcome: "no_weaker" }], []]);
    const { complete, planned, tried, caught } = extensions.experiments;
    expect([complete, tried]).toEqual([true, planned]);
    expect(caught).toBeGreaterThan(10);
    expect(extensions.test_runs.launches).toBeLessThan(tried);
  });
});

test("a test that stops checking a component's markup is not cleared", async () => {
  const tests = (rest) => ({
    "cost.test.js": `const [code, markup] = [0, 1].map((at) => (text) => text.split("</script>")[at].replace("<script>", ""));
      require.extensions[".vue"] = (module, path) => {
        const text = require("node:fs").readFileSync(path, "utf8");
        module._compile(code(text), path);
        module.exports.markup = markup(text);
      };
      const { cost, markup: shown } = require("./Cost.vue");
      require("node:test")("free", () => {
        require("node:assert").match(shown, new RegExp(${rest}));
        require("node:assert").equal(cost(), 0);
      });`,
  });
  const dir = tempRepo({ "Cost.vue": "<script>exports.cost = () => 0;</script><p>Gratis</p>", ...tests('"Gratis"') });
  writeFiles(dir, tests('"."'));
  const { extensions } = await check(dir, { command: ["node", "--test"] });
  expect(extensions.edited_tests).toMatchObject([
    { outcome: "undecided", reason: expect.stringContaining('"Gratis"') },
  ]);
});
