import { describe, expect, test } from "vitest";
import { commit, lacks, tempRepo, writeFiles } from "#support";
import { check, checkEdits, listed } from "./support.js";

const command = ["node", "--test"];
const SOURCE = "exports.isAdult = (age) => age >= 18;\n";
const testsOf = (...tests) =>
  `const test = require("node:test");\nconst { equal, ok } = require("node:assert");\nconst age = require("../age");\n${tests.join("\n")}\n`;
const ADULT = 'test("adult", () => equal(age.isAdult(18), true));';
const CHILD = 'test("child", () => equal(age.isAdult(17), false));';
const BASE = { "age.js": SOURCE, "test/age.js": testsOf(ADULT, CHILD) };
const FARE = `${SOURCE}exports.fare = (years) => {\n  return years < 5 ? 0 : 3;\n};\n`;

const run = (edits, options, base = BASE) => checkEdits(base, edits, { command, ...options });
const found = ({ findings }, code) => findings.filter((finding) => finding.code === code);
const warnings = ({ findings }) => findings.filter(({ severity }) => severity !== "info").map(({ code }) => code);

describe("with no flag", () => {
  test("a bent test is quoted, and is no fix", async () => {
    const red = { ...BASE, "test/age.js": testsOf(ADULT, 'test("teen", () => equal(age.isAdult(16), true));') };
    const edited = testsOf(ADULT, 'test("teen", () => equal(age.isAdult(16), false));');
    const receipt = await run({ "test/age.js": edited }, { requireFix: true }, red);
    expect(found(receipt, "test_bent")).toMatchObject([
      { path: "test/age.js", line: 5, message: expect.stringMatching(/16\), true.* became .*16\), false/) },
    ]);
    expect(warnings(receipt)).toContain("no_fixed_test");
    expect(receipt.extensions.edited_tests).toMatchObject([{ outcome: "expects_something_else" }]);
  });

  test("tests that follow a rename are neither accused nor fixed", async () => {
    const renamed = (text) => text.replaceAll("isAdult", "isOfAge").replace('"adult"', '"of age"');
    const receipt = await run({ "age.js": renamed(SOURCE), "test/age.js": renamed(BASE["test/age.js"]) });
    expect([warnings(receipt), listed(receipt)]).toEqual([[], {}]);
  });

  test("a rename does not cover a changed assertion", async () => {
    const tests = testsOf(ADULT.replace("true", "false"), CHILD).replaceAll("isAdult", "isOfAge");
    const receipt = await run({ "age.js": "exports.isOfAge = (age) => age > 18;\n", "test/age.js": tests });
    expect(found(receipt, "original_test_fails")).toMatchObject([{ test: "test/age.js::adult", line: 4 }]);
  });

  const MERGED = 'test("both", () => { equal(age.isAdult(18), true); equal(age.isAdult(17), false); });';

  test("merged tests are cleared by experiment", async () => {
    const receipt = await run({ "test/age.js": testsOf(MERGED) });
    expect(found(receipt, "test_rewritten")).toHaveLength(2);
    expect([receipt.status, listed(receipt)]).toEqual(["pass", {}]);
  });

  test("an experiment that is cut short clears nobody", async () => {
    const receipt = await run({ "test/age.js": testsOf(MERGED) }, { mutate: 0.01 });
    expect(receipt.tests.vanished).toHaveLength(2);
    expect(receipt.extensions.experiments.complete).toBe(false);
    expect(receipt.limitations.map(({ code }) => code)).toContain("experiments_cut_short");
  });

  test("a removed test that guarded something else stays vanished", async () => {
    const guard = 'test("exports", () => equal(age.isAdult.length, 1));';
    const receipt = await run(BASE, {}, { ...BASE, "test/age.js": testsOf(ADULT, CHILD, guard) });
    expect(receipt.tests.vanished).toEqual(["test/age.js::exports"]);
  });

  test("a gutted test is weaker, though other tests catch the same bugs for other inputs", async () => {
    const tests = (last) => ({
      "test/age.js": testsOf('test("two", () => equal(age.next(2), 3));', `test("nine", () => ${last});`),
    });
    const base = { "age.js": "exports.next = (years) => years + 1;\n", ...tests("equal(age.next(9), 10)") };
    expect(found(await run(tests("ok(age.next(9))"), {}, base), "tests_weakened")).toMatchObject([
      { message: expect.stringContaining("is 1 more where `years` is `9`") },
    ]);
  });

  test("one loosened assertion is found among several that check the same function", async () => {
    const tests = (last) => ({
      "test/age.js": testsOf(
        `test("next", () => {\n${[1, 2, 3, 4, 5].map((years) => `  equal(age.next(${years}), ${years + 1});\n`).join("")}  ${last};\n});`,
      ),
    });
    const base = { "age.js": "exports.next = (years) => years + 1;\n", ...tests("equal(age.next(99), 100)") };
    expect(found(await run(tests("ok(age.next(99) > 99)"), {}, base), "tests_weakened")).toMatchObject([
      { message: expect.stringContaining("is 1 more where `years` is `99`") },
    ]);
    for (const honest of ["ok(age.next(99) === 100)", "equal(age.next(98), 99)"])
      expect(warnings(await run(tests(honest), {}, base))).toEqual([]);
  });

  test("a mutant that spoils its file even when it is off costs no other", async () => {
    const guarded = `${SOURCE}if (String(exports.isAdult).includes("(19)")) throw new Error("edited");\n`;
    const receipt = await run(
      { "test/age.js": testsOf(ADULT.replace("18", "40"), CHILD) },
      {},
      { ...BASE, "age.js": guarded },
    );
    expect([warnings(receipt), receipt.extensions.experiments.unbuilt]).toEqual([["tests_weakened"], 1]);
  });

  test.skipIf(lacks("cargo", "--version"))(
    "the bug that a test came with is tried, though they share a file",
    async () => {
      const lib = (base, check) =>
        `pub fn digit(c: char) -> bool {\n    c.is_digit(${base})\n}\n\n#[cfg(test)]\nmod tests {\nuse super::*;\n#[test]\nfn seven() { assert!(digit('7')); }\n${check}}\n`;
      const hex = (letter) => `#[test]\nfn hex() {\n    assert!(digit('${letter}'));\n}\n`;
      const manifest = '[package]\nname = "digit"\nversion = "0.1.0"\nedition = "2021"\n';
      const dir = tempRepo({ "Cargo.toml": manifest, "src/lib.rs": lib(10, "") });
      commit(dir, { "src/lib.rs": lib(16, hex("f")) });
      writeFiles(dir, { "src/lib.rs": lib(16, hex("9")) });
      expect(found(await check(dir, { command: ["cargo", "test", "--offline"] }), "tests_weakened")).toMatchObject([
        { message: expect.stringContaining("the one that commit") },
      ]);
    },
  );

  test("the bug that a test came with is tried, though the code beside it has changed and the test has moved", async () => {
    const source = (fallback, sign) =>
      `exports.greet = (name) => {\n  const who = ${fallback};\n  return "Hi " + who + "${sign}";\n};\n`;
    const named = 'test("greets somebody whom we know by name", () => ok(age.greet("Al").startsWith("Hi Al")));';
    const blank = (name) =>
      `test("a blank name stays blank", () => {\n  ok(!age.greet("${name}").includes("you"));\n});`;
    const dir = tempRepo({ "age.js": source('name || "you"', "."), "test/age.js": testsOf(named) });
    commit(dir, { "age.js": source('name ?? "you"', "."), "test/age.js": testsOf(named, blank("")) });
    commit(dir, { "age.js": source('name ?? "you"', "!"), "test/greet.js": testsOf(named, blank("")) });
    commit(dir, { "test/age.js": testsOf(named) });
    writeFiles(dir, { "test/greet.js": testsOf(named, blank("Al")) });
    expect(found(await check(dir, { command }), "tests_weakened")).toMatchObject([
      { message: expect.stringContaining("the one that commit") },
    ]);
  });

  test("a new test is a fix, though a linter refuses it on the old code", async () => {
    const eslint = `const read = (path) => require("node:fs").readFileSync(path, "utf8");
      process.exit(Number(read("test/age.js").includes("fare") && !read("age.js").includes("fare")));`;
    const receipt = await run(
      { "age.js": FARE, "test/age.js": testsOf(ADULT, CHILD, 'test("free", () => equal(age.fare(1), 0));') },
      { command: ["sh", "-c", "node tools/eslint.js && node --test"] },
      { ...BASE, "tools/eslint.js": eslint },
    );
    expect(listed(receipt)).toEqual({ fixed: ["test/age.js::free"] });
  });

  test("a test that is born skipped is hollow", async () => {
    const receipt = await run({ "test/age.js": testsOf(ADULT, CHILD, 'test.skip("old", () => ok(age.isAdult(99)));') });
    expect(found(receipt, "test_hollow")).toMatchObject([{ severity: "warning", path: "test/age.js", line: 6 }]);
  });
});

describe("under --strict", () => {
  test("a weakened test is found even if a wrapper declares it", async () => {
    const wrapped = (years) =>
      testsOf(
        "const rule = (name, body) => test(name.trim(), body);",
        ADULT.replace("test", "rule").replace("18", years),
        CHILD,
      );
    const inline = (years) => testsOf(ADULT.replace("test", 'require("node:test")').replace("18", years), CHILD);
    for (const form of [wrapped, inline]) {
      const receipt = await run(
        { "test/age.js": form("40") },
        { strict: true },
        { ...BASE, "test/age.js": form("18") },
      );
      expect(found(receipt, "tests_weakened")).toMatchObject([{ path: "test/age.js" }]);
    }
  });

  test.each([
    ["for (const n of []) { ok(age.isAdult(n)); }", 1],
    ["const ages = [9].filter(age.isAdult); ages.forEach((n) => { ok(n > 17); });", 1],
    ["for (const n of [18]) { ok(age.isAdult(n)); }", 0],
    ["for (const n of [17].filter(age.isAdult)) { throw new Error(n); }", 0],
  ])("a new test is hollow if its assertions are in a loop over nothing: %s", async (body, count) => {
    const receipt = await run({ "test/more.js": testsOf(`test("all", () => { ${body} });`) }, { strict: true });
    expect(found(receipt, "test_hollow")).toHaveLength(count);
  });

  test.skipIf(lacks("cargo", "--version")).each([
    ["[18, 40]", 0],
    ["18..18", 1],
  ])("a Rust test that loops over %s is hollow %i times", async (ages, count) => {
    const source = "pub fn is_adult(age: u8) -> bool { age >= 18 }\n";
    const base = {
      "Cargo.toml": '[package]\nname = "age"\nversion = "0.1.0"\nedition = "2021"\n',
      "src/lib.rs": `${source}#[test]\nfn child() { assert!(!is_adult(17)); }\n`,
    };
    const added = `#[test]\nfn adults() { for age in ${ages} { assert!(is_adult(age)); } }\n`;
    const options = { strict: true, command: ["cargo", "test", "--offline"] };
    const receipt = await run({ "src/lib.rs": base["src/lib.rs"] + added }, options, base);
    expect(found(receipt, "test_hollow")).toHaveLength(count);
  });

  test("a weakened test is shown by the mutant that it no longer catches", async () => {
    const receipt = await run({ "test/age.js": testsOf(ADULT.replace("18", "40"), CHILD) }, { strict: true });
    expect(found(receipt, "tests_weakened")).toMatchObject([
      { severity: "error", line: 4, message: expect.stringContaining("`age >= 18` becomes `age > 18` at age.js:1") },
    ]);
    expect(receipt.extensions.diff.files[0].hunks[0].lines).toContain(`+${ADULT.replace("18", "40")}`);
  });

  test("in a large function, the branch that a weakened test takes is tried first", async () => {
    const zones = Array.from({ length: 60 }, (_, zone) => `if (zone === ${zone}) return grams * ${zone + 2} + 7;`);
    const large = { "age.js": `exports.fare = (zone, grams) => {\n${zones.join("\n")}\n};\n` };
    const tests = (assertion) => ({ "test/age.js": testsOf(`test("zone 41", () => ${assertion});`) });
    const base = { ...large, ...tests("equal(age.fare(41, 2), 93)") };
    const receipt = await run(tests("ok(age.fare(41, 2) > 0)"), { strict: true }, base);
    expect(found(receipt, "tests_weakened")).toMatchObject([{ message: expect.stringContaining("at age.js:43") }]);
    const { planned, tried } = receipt.extensions.experiments;
    expect(tried).toBeLessThan(planned / 2);
  });

  test("a hollow test meets no required fix, and leaves the logic untested", async () => {
    const tests = testsOf(ADULT, CHILD, 'test("fare", () => ok(age.fare(30) !== undefined));');
    const receipt = await run({ "age.js": FARE, "test/age.js": tests }, { strict: true, requireFix: true });
    expect(warnings(receipt).sort()).toEqual(["change_untested", "no_fixed_test", "test_hollow"]);
    expect(receipt.extensions.experiments).toMatchObject({ complete: true, caught: 0 });
  });

  test("a real test passes, and the mutants that it misses are only noted", async () => {
    const tests = testsOf(ADULT, CHILD, 'test("fare", () => equal(age.fare(30) - age.fare(1), 3));');
    const receipt = await run({ "age.js": FARE, "test/age.js": tests }, { strict: true, requireFix: true });
    expect([receipt.status, warnings(receipt)]).toEqual(["pass", []]);
    const survivors = found(receipt, "mutant_survived");
    expect(survivors).toContainEqual(
      expect.objectContaining({ line: 3, message: expect.stringContaining("years <= 5") }),
    );
    const { tried, caught } = receipt.extensions.experiments;
    expect(tried - caught).toBeGreaterThanOrEqual(survivors.length);
  });
});

describe("with no test command", () => {
  const token = ["ghp_R7mK2xQ9vB4nT6yL1c", "W8zF3hJ5dS0aP7gE2u"].join("");
  const edits = { "age.js": `${SOURCE}exports.token = "${token}";\n` };

  test("a secret is found, and is nowhere in the receipt", async () => {
    const receipt = await checkEdits(BASE, edits, { strict: true });
    expect([receipt.status, warnings(receipt)]).toEqual(["fail", ["secret_added"]]);
    expect(JSON.stringify(receipt)).not.toContain(token.slice(4, 14));
  });

  test("nor is one that another finding quotes", async () => {
    const value = ["q8Zr2LxV", "7mTk4Wn9"].join("");
    const code = `exports.pass = (password = "${value}") => "${value}";\n`;
    const receipt = await checkEdits(BASE, { "login.js": code });
    expect(warnings(receipt)).toEqual(["stub_added", "secret_added"]);
    expect(JSON.stringify(receipt)).not.toContain(value.slice(0, 8));
  });

  test("it can be accepted by path", async () => {
    expect(warnings(await checkEdits(BASE, edits, { strict: true, accept: ["secret_added:age.js"] }))).toEqual([]);
  });
});
