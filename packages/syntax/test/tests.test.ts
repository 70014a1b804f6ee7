import { describe, expect, test } from "vitest";
import { findTests, graftInlineTests, languageOf } from "../src/index.js";

const namesIn = async (path, text) =>
  (await findTests(path, text)).map(({ names, skipped }) => names.join(" > ") + (skipped ? " (skipped)" : ""));
const fingerprint = async (path, text) => (await findTests(path, text)).at(-1).fingerprint;

test("knows a language by its extension", () => {
  const paths = ["a.py", "b/a.mjs", "a.tsx", "a.go", "a.rs", "a.java", "Makefile"];
  expect(paths.map(languageOf)).toEqual(["python", "javascript", "typescript", "go", "rust", "java", undefined]);
});

describe("names", () => {
  test("Python", async () => {
    const text = `
def helper(): pass
@pytest.fixture
def test_data(): pass
async def test_a():
    def test_inner(): pass
@unittest.skip("later")
class TestB:
    class TestC:
        def test_d(self): pass
@pytest.mark.skipif(WINDOWS, reason="paths")
def test_e(): pass
`;
    expect(await namesIn("t.py", text)).toEqual(["test_a", "TestB > TestC > test_d (skipped)", "test_e"]);
    expect((await findTests("t.py", text))[2]).toMatchObject({ line: 11, endLine: 12 });
  });

  test.each(["t.js", "t.ts", "t.tsx"])("%s", async (path) => {
    const text = `
const check = require("tape");
describe("é", () => { context.skip('b', function () { it("it\\'s", () => {}); }); specify(\`d\`, run); });
check("e", (t) => { t.test("f", { skip: true }, (t) => { /x/.test("no"); pattern.test("no"); }); });
test.todo("g");
`;
    const names = ["é > b > it's (skipped)", "é > d", "e", "e > f (skipped)", "g (skipped)"];
    expect(await namesIn(path, text)).toEqual(names);
  });

  test("a computed title has a pattern", async () => {
    const text = `test.each([[1]])("adds %i (to $b)", () => {}); it(\`is \${x}.\`, f); it("a" + b, f); it("5%d", f);`;
    const [table, template, sum, plain] = (await findTests("t.js", text)).map((each) => each.titlePattern);
    expect(["adds 1 (to 2)", "adds 1"].map((title) => table.test(title))).toEqual([true, false]);
    expect(["is 4.", "is 4!"].map((title) => template.test(title))).toEqual([true, false]);
    expect(["ab", "b"].map((title) => sum.test(title))).toEqual([true, false]);
    expect(plain).toBeUndefined();
  });

  test("Go", async () => {
    const text = `package p
func TestMain(m *testing.M) {}
func Testing() {}
func TestA(t *testing.T) { t.Run("b c", func(t *testing.T) { t.Run("d", func(t *testing.T) { t.Skip() }) }) }
func ExampleA() {}
func FuzzA(f *testing.F) {}
`;
    const names = ["TestA", "TestA > b_c", "TestA > b_c > d (skipped)", "ExampleA", "FuzzA"];
    expect(await namesIn("a_test.go", text)).toEqual(names);
  });

  test("Rust", async () => {
    const text =
      "fn f() {} #[cfg(test)] mod a { #[test] #[ignore] fn b() {} mod c { #[tokio::test] async fn d() {} } }";
    expect(await namesIn("lib.rs", text)).toEqual(["a > b (skipped)", "a > c > d"]);
  });

  test("text past the limits has no tests", async () => {
    expect(await findTests("t.js", `it("a", () => ${"[".repeat(5000)}${"]".repeat(5000)});`)).toEqual([]);
  });
});

describe("fingerprints", () => {
  const samples = {
    "t.py": {
      original: "def test_a(x):\n    if x:\n        f('a', [1, 2])\n    assert x == 1\n",
      same: [
        '\uFEFFclass TestB:\r\n  def test_b(self, x):\r\n    """Doc."""\r\n    if x:  # why\r\n      f("a", [1, 2,],)\r\n    assert (x == 1)\r\n',
      ],
      different: [
        "def test_a(x):\n    if x:\n        f('a', [1, 2])\n        assert x == 1\n",
        "def test_a(x):\n    if x:\n        f(b'a', [1, 2])\n    assert x == 1\n",
        "@mark.xfail\ndef test_a(x):\n    if x:\n        f('a', [1, 2])\n    assert x == 1\n",
      ],
    },
    "t.ts": {
      original: 'test("a", (t) => { t.is((a + b) * c, ["it\'s", /x/]); });',
      same: ["describe('g', () => { it('b', t => {\n // why\n t.is((a + b) * c, ['it\\'s', /x/,],)\n}) })"],
      different: [
        'test("a", (t) => { t.is(a + b * c, ["it\'s", /x/]); });',
        'test("a", (t) => { t.is((a + b) * c, ["it\'s", /y/]); });',
        'test.failing("a", (t) => { t.is((a + b) * c, ["it\'s", /x/]); });',
      ],
    },
    "a_test.go": {
      original: 'package p\nfunc TestA(t *testing.T) {\n\tcheck(t, "a")\n}\n',
      same: ['package p\nfunc TestB(t *testing.T) { t.Run("c", func(t *testing.T) { check(t, `a`) }) }\n'],
      different: ['package p\nfunc TestA(t *testing.T) {\n\tcheck(t, "a ")\n}\n'],
    },
    "example_test.go": {
      original: "package p\nfunc ExampleA() {\n\tf()\n\t// Output: 1\n}\n",
      same: ["package p\nfunc ExampleB() {\n\t// Prints.\n\tf()\n\t// Output: 1\n}\n"],
      different: ["package p\nfunc ExampleA() {\n\tf()\n\t// Output: 2\n}\n"],
    },
    "lib.rs": {
      original: "#[test] fn a() { assert_eq!(f(1), 2); }",
      same: ["mod m { #[test]\nfn b() {\n assert_eq!(\n f(1), // why\n 2,\n )\n} }"],
      different: ["#[test] fn a() { assert_eq!(f(1), 3); }", "#[test] #[should_panic] fn a() { assert_eq!(f(1), 2); }"],
    },
  };
  test.each(Object.entries(samples))("%s", async (path, { original, same, different }) => {
    const expected = await fingerprint(path, original);
    for (const text of same) expect(await fingerprint(path, text), text).toBe(expected);
    for (const text of different) expect(await fingerprint(path, text), text).not.toBe(expected);
  });
});

describe("grafting", () => {
  const file = (value, tests) => `pub fn f() -> u8 { ${value} }\n${tests}`;
  const unit = (value) => `\n/// Tests.\n#[cfg(test)]\nmod tests {\n    #[test]\n    fn a() { check(${value}); }\n}\n`;
  const graft = (code, testsFrom) => graftInlineTests("lib.rs", code, testsFrom);

  test("keeps the code and takes the tests", async () => {
    expect(await graft(file(1, unit(1)), file(2, unit(2)))).toBe(file(1, unit(2)));
    expect(await graft(file(1, ""), file(2, unit(2)))).toBe(file(1, unit(2)));
    expect((await graft(file(1, unit(1)), "")).trim()).toBe(file(1, "").trim());
  });

  test("gives one side whole where it can", async () => {
    expect(await graft(file(1, unit(1)), file(2, `\n\n${unit(1)}`))).toBe(file(1, unit(1)));
    expect(await graft(file(1, ""), file(1, `\n\n${unit(2)}`))).toBe(file(1, `\n\n${unit(2)}`));
    expect(await graftInlineTests("a.py", "a", "b")).toBe("a");
  });

  test("reaches into modules, and leaves what other builds need", async () => {
    const code = "#[cfg(not(test))] fn real() {}\nmod a { fn f() {} #[test] fn old() {} }";
    const donor = "#[cfg(all(test, unix))] mod tests;\nmod a { #[test] fn new() {} }\nmod b { #[test] fn lost() {} }";
    expect((await graft(code, donor)).replace(/\s+/g, " ").trim()).toBe(
      "#[cfg(not(test))] fn real() {} mod a { fn f() {} #[test] fn new() {} } " +
        "#[cfg(all(test, unix))] mod tests; mod b { #[test] fn lost() {} }",
    );
  });
});
