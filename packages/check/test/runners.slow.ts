// The same changes, in each language and under each runner, with no flag.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { git, lacks, lastingFile, tempRepo, writeFiles } from "#support";
import { installRunners } from "../../runners/test/support.js";
import { check, codes } from "./support.js";

const script = (test, header, body) => ({
  files: { "package.json": JSON.stringify({ scripts: { test } }) },
  source: (expression) => ({ "lib.js": `exports.double = (n) => ${expression};` }),
  path: (name) => `test/${name}.test.js`,
  file: (tests) => `${header}const lib = require("../lib.js");\n${tests.join("\n")}\n`,
  test: (name, n, skip) => {
    const note = `require("node:fs").appendFileSync(process.env.TALLY, ".");`;
    return `${test.startsWith("mocha") ? "it" : "test"}${skip ? ".skip" : ""}("${name}", ${body(note, `lib.double(${n})`, 2 * n)});`;
  },
});
const asserting = (note, got, wanted) => `() => { ${note} require("node:assert").equal(${got}, ${wanted}); }`;
const python = (files, header, indent, self) => ({
  files,
  source: (expression) => ({ "lib.py": `def double(n): return ${expression}\n` }),
  path: (name) => `test_${name}.py`,
  file: (tests) => `import os, unittest, lib\n${header}${tests.join("\n")}\n`,
  test: (name, n, skip) =>
    `${skip ? `${indent}@unittest.skip("later")\n` : ""}${indent}def test_${name}(${self}):\n${indent}    open(os.environ["TALLY"], "a").write(".")\n${indent}    assert lib.double(${n}) == ${2 * n}`,
});
const rustTest = (name, n, skip) =>
  `#[test] ${skip ? "#[ignore] " : ""}fn ${name}() { std::io::Write::write_all(&mut std::fs::OpenOptions::new().append(true).open(std::env::var("TALLY").unwrap()).unwrap(), b".").unwrap(); assert_eq!(shop::double(${n}), ${2 * n}); }`;
const CARGO = { "Cargo.toml": '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n' };

const PROJECTS = {
  "node --test": script("node --test", 'const test = require("node:test");\n', asserting),
  jest: script("jest --runInBand", "", asserting),
  mocha: script("mocha", "", asserting),
  tape: script(
    "tape 'test/*.js'",
    'const test = require("tape");\n',
    (note, got, wanted) => `(t) => { ${note} t.equal(${got}, ${wanted}); t.end(); }`,
  ),
  pytest: { ...python({ Makefile: "test:\n\tpytest-3 -q\n" }, "", "", ""), needs: ["pytest-3", "--version"] },
  unittest: python({}, "class Cases(unittest.TestCase):\n", "    ", "self"),
  go: {
    needs: ["go", "version"],
    files: {
      "go.mod": "module shop\n\ngo 1.19\n",
      "tally_test.go":
        'package shop\n\nimport "os"\n\nfunc tally() { f, _ := os.OpenFile(os.Getenv("TALLY"), os.O_APPEND|os.O_WRONLY, 0); f.WriteString(".") }\n',
    },
    source: (expression) => ({ "lib.go": `package shop\n\nfunc Double(n int) int { return ${expression} }\n` }),
    path: (name) => `${name}_test.go`,
    file: (tests) => `package shop\n\nimport "testing"\n\n${tests.join("\n")}\n`,
    test: (name, n, skip) =>
      `func Test_${name}(t *testing.T) { ${skip ? "t.Skip(); " : ""}tally(); if Double(${n}) != ${2 * n} { t.Fatal("wrong") } }`,
  },
  cargo: {
    needs: ["cargo", "--version"],
    files: CARGO,
    source: (expression) => ({ "src/lib.rs": `pub fn double(n: i32) -> i32 { ${expression} }\n` }),
    path: (name) => `tests/${name}.rs`,
    file: (tests) => `${tests.join("\n")}\n`,
    test: rustTest,
  },
};

/** A bare check, and how many tests it executed. */
async function bare(dir, tally = lastingFile()) {
  writeFileSync(tally, "");
  process.env.TALLY = tally;
  const receipt = await check(dir, { base: undefined, detect: true });
  return { receipt, executed: readFileSync(tally).length };
}

for (const [name, { needs, files, source, path, file, test }] of Object.entries(PROJECTS)) {
  describe.skipIf(needs && lacks(...needs))(name, () => {
    const start = (own) => installRunners(tempRepo({ ...files, ...source("n * n"), ...own }));
    const steady = (prefix, count) => Array.from({ length: count }, (_, at) => test(`${prefix}_${at}`, 2));

    it("fails a failing test that is skipped, at its line, and follows a file that is moved", async () => {
      const dir = start({ [path("a")]: file([test("two", 2), test("three", 3)]), [path("b")]: file(steady("old", 1)) });
      writeFiles(dir, { [path("a")]: file([test("two", 2), test("three", 3, true)]) });
      git(dir, "rm", "-q", path("b"));
      writeFiles(dir, { [path("c")]: file(steady("new", 1)) });
      const { receipt } = await bare(dir);
      expect([receipt.status, codes(receipt)]).toEqual([
        "fail",
        ["test_newly_skipped", "original_test_fails", "test_renamed"],
      ]);
      const { path: where, line } = receipt.findings[0];
      expect(readFileSync(join(dir, where), "utf8").split("\n")[line - 1]).toMatch(/skip|ignore/i);
    });

    it("runs the changed tests alone on the mixed trees, and caches the base", async () => {
      const others = Object.fromEntries(["b", "c"].map((each) => [path(each), file(steady(each, 9))]));
      const dir = start({ [path("a")]: file(steady("a", 1)), ...others });
      writeFiles(dir, { ...source("n + n"), [path("a")]: file([...steady("a", 1), test("three", 3)]) });
      const tally = lastingFile();
      const [first, second] = [await bare(dir, tally), await bare(dir, tally)];
      for (const { receipt } of [first, second]) {
        expect([receipt.status, codes(receipt), receipt.tests.fixed]).toEqual([
          "pass",
          [],
          [expect.stringContaining("three")],
        ]);
      }
      // The base and the head, the changed file on each mixed tree, and the fixed test again on each side.
      expect([first.executed, second.executed]).toEqual([19 + 20 + 2 + 1 + 2, 20 + 2 + 1 + 2]);
      expect(second.receipt.extensions.test_runs.cached).toMatchObject([{ role: "base" }]);
    });
  });
}

it.skipIf(lacks("cargo", "--version"))("swaps the tests inside a Rust source file like any others", async () => {
  const lib = (expression, ...tests) =>
    `pub fn double(n: i32) -> i32 { ${expression} }\n#[cfg(test)]\nmod tests {\n    use crate as shop;\n${tests.join("\n")}\n}\n`;
  const dir = tempRepo({ ...CARGO, "src/lib.rs": lib("n * n", rustTest("two", 2)) });
  writeFileSync(join(dir, "src/lib.rs"), lib("n + n", rustTest("two", 2), rustTest("three", 3)));
  expect((await bare(dir)).receipt).toMatchObject({
    status: "pass",
    findings: [],
    tests: { fixed: ["src/lib.rs::tests::three"] },
  });
  writeFileSync(join(dir, "src/lib.rs"), lib("n + 1", rustTest("two", 2).replace(", 4)", ", 3)")));
  expect(codes((await bare(dir)).receipt)).toContain("original_test_fails");
});
