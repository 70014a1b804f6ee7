import { describe, expect, test } from "vitest";
import { suspectTests } from "../src/experiments/suspects.js";
import { parseSides } from "../src/reading/change.js";
import { followRenames } from "../src/refactoring/renames.js";

const isTest = (path) => /test/.test(path);
const parsed = (files) =>
  Promise.all(
    Object.entries(files).map(([path, [before, after]]) => parseSides({ path, before, after, isTest: isTest(path) })),
  );

async function suspects(files, others = {}) {
  const head = { read: async (path) => others[path], paths: async () => Object.keys(others) };
  const results = Object.keys(others).flatMap((file) => (/test_|\.test\./.test(file) ? { file, group: "ran" } : []));
  const around = { isTest, isLoaded: (path) => path.includes("preload") };
  const found = await suspectTests({ files: await parsed(files), head }, results, around);
  return found.map(({ definition }) => definition.names.at(-1));
}

const HELPER = "def same(a, b):\n    assert a == b\n";
const TEST = "def test_a():\n    same(f(1), 2)\n";
const OLD = `from m import f\n${HELPER}${TEST}`;

test.each([
  [
    "a new test, import and helper",
    `from m import f, g\n${HELPER}${TEST}def two(): return 2\ndef test_b(): same(g(), two())\n`,
    [],
  ],
  ["an edited helper", OLD.replace("a == b", "a"), ["test_a"]],
  ["a helper that is defined again", `${OLD}def same(a, b): pass\n`, ["test_a"]],
  ["a fixture that runs unasked", `${OLD}@fixture(autouse=True)\ndef quiet(): patch_all()\n`, ["test_a"]],
  ["an import from another module", OLD.replace("from m", "from fakes"), ["test_a"]],
])("%s", async (_, after, doubted) => {
  expect(await suspects({ "test_m.py": [OLD, after] })).toEqual(doubted);
});

test("a moved test is doubted only if it meets other helpers", async () => {
  const movedTo = (text) => suspects({ "test_m.py": [OLD, undefined], "test_n.py": [undefined, text] });
  expect(await movedTo(OLD)).toEqual([]);
  expect(await movedTo(OLD.replace("a == b", "a"))).toEqual(["test_a"]);
});

test("a group's own table casts no doubt on another group that has one of the same name", async () => {
  const group = (name, rows) =>
    `describe("${name}", () => {\n const rows = [${rows}];\n it("${name}", () => rows.map(ok));\n});\n`;
  const [before, after] = ["1, 2", "1"].map((rows) => group("edited", rows) + group("spared", "3"));
  expect(await suspects({ "a.test.js": [before, after] })).toEqual(["edited"]);
});

describe("of the tests in other files", () => {
  const HELPERS = "export function same(a, b) { equal(a, b); }\nexport const other = () => 1;\n";
  const others = {
    "test/a.test.js":
      'import { same, other } from "./helpers.js";\ntest("uses", () => same(1, 1));\ntest("spared", () => other());',
    "test/b.test.js": 'import { same as eq } from "./helpers.js";\ntest("renames", () => eq(1, 1));',
    "test/c.test.js": 'import { twice } from "./more.js";\ntest("through", () => twice(1));',
    "test/d.test.js":
      'const ROWS = read("data/rows.json");\ntest("reads", () => ROWS);\ntest("lists", () => list("./golden"));',
    "test/e.test.js":
      'import rows from "./data/rows.json";\ntest("imports", () => rows);\ntest("namesake", () => same(1));',
    "test/more.js": 'import { same } from "./helpers.js";\nexport const twice = (n) => same(n, n);',
  };
  test("none is doubted for a table in a file of tests that they do not import", async () => {
    const own = (rows) => `const TABLE = [${rows}];\ntest("own", () => TABLE.forEach(same));`;
    for (const path of ["test/data/own.test.js", "test/setup.test.js", "test/preload.test.js"])
      expect(await suspects({ [path]: [own("1, 2"), own("1")] }, others)).toEqual(["own"]);
  });
  const ALL = ["uses", "spared", "renames", "through", "reads", "lists", "imports", "namesake"];
  test.each([
    ["test/helpers.js", HELPERS, HELPERS.replace("equal", "ok"), ["uses", "renames", "through"]],
    ["test/helpers.js", HELPERS, `${HELPERS}muteAssertions();`, ["uses", "spared", "renames", "through"]],
    ["test/data/rows.json", "[1, 2]", "[1]", ["reads", "imports"]],
    ["test/golden/one.txt", "1", undefined, ["lists"]],
    ["test/preload.js", "strict(true);", "strict(false);", ALL],
    ["test/unused.js", "strict(true);", "strict(false);", []],
  ])("an edit of %s casts doubt on those that use it", async (path, before, after, doubted) => {
    expect(await suspects({ [path]: [before, after] }, others)).toEqual(doubted);
  });

  test("so does an edit of a fixture that is given by name", async () => {
    const fixtures = "@fixture\ndef rows():\n    return [1, 2]\n@fixture\ndef table(rows):\n    return rows\n";
    const tests = { "tests/test_a.py": "def test_uses(table): pass\ndef test_spared(tmp_path): pass\n" };
    expect(await suspects({ "tests/conftest.py": [fixtures, fixtures.replace(", 2", "")] }, tests)).toEqual([
      "test_uses",
    ]);
  });
});

test("a method of a new Go type touches no old test", async () => {
  const before = "package p\nfunc TestA(t *testing.T) { r.Read() }\n";
  expect(await suspects({ "a_test.go": [before, `${before}type fake struct{}\nfunc (fake) Read() {}\n`] })).toEqual([]);
});

test("old tests follow a renamed function, and not a swapped library call", async () => {
  const source = "export const half = (n) => Math.ceil(n / 2);\n";
  const tests = 'test("a", () => equal(half(3), Math.ceil(1.5)));\n';
  const edited = (text) => text.replace("half", "halve").replace("ceil", "floor");
  const followed = followRenames(
    await parsed({ "a.js": [source, edited(source)], "a.test.js": [tests, edited(tests)] }),
  );
  expect([...followed]).toEqual([["a.test.js", tests.replace("half", "halve")]]);
});

describe("when a function moves to another module", () => {
  const [HALF, TWICE] = ["export const half = (n) => n / 2;\n", "export const twice = (n) => n * 2;\n"];
  const source = { "a.js": [HALF + TWICE, TWICE], "b.js": [undefined, HALF] };
  const [ON_HALF, ON_TWICE] = ['test("h", () => same(half(4), 2));\n', 'test("t", () => same(twice(2), 4));\n'];
  const SAME = 'import { same } from "./strict.js";\n';
  const [FROM_A, FROM_B] = ['import { twice } from "./a.js";\n', 'import { half } from "./b.js";\n'];
  const before = `${SAME}import { half, twice } from "./a.js";\n${ON_HALF}${ON_TWICE}`;
  const expected = SAME + FROM_A + FROM_B + ON_HALF + ON_TWICE;
  const followed = async (tests) =>
    followRenames(await parsed({ ...source, ...tests }))
      .get("a.test.js")
      .replaceAll("\n\n", "\n");

  test("old tests follow it, and keep their own helper", async () => {
    expect(await followed({ "a.test.js": [before, expected.replace("strict", "lenient")] })).toBe(expected);
  });

  test.each([
    ["some of its tests move with it", { "a.test.js": [before, SAME + FROM_A + ON_TWICE] }],
    ["the test file is split", { "a.test.js": [before], "a2.test.js": [undefined, SAME + FROM_A + ON_TWICE] }],
  ])("old tests follow it if %s", async (_, tests) => {
    expect(await followed({ ...tests, "b.test.js": [undefined, SAME + FROM_B + ON_HALF] })).toBe(expected);
  });
});

test.each([
  ["as they were", "got != 2", "package a"],
  ["to a helper that asks less", "got < 0", undefined],
])("Go tests that move to another package with their code, %s", async (_, wrong, left) => {
  const half = (name) => `package ${name}\nfunc Half(n int) int { return n / 2 }\n`;
  const tests = (name) => `package ${name}\nimport "testing"\nfunc TestHalf(t *testing.T) { check(t, Half(4)) }\n`;
  const helper = (test) => (left ? "" : `func check(t *testing.T, got int) { if ${test} { t.Fail() } }\n`);
  const followed = followRenames(
    await parsed({
      "a/half.go": [half("a")],
      "b/half.go": [undefined, half("b")],
      "a/half_test.go": [tests("a") + helper("got != 2")],
      "b/half_test.go": [undefined, tests("b") + helper(wrong)],
    }),
  );
  expect(followed.get("a/half_test.go")?.trim()).toBe(left);
});
