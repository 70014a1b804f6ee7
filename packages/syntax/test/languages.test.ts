// One table of questions, put to every language. A new language adds a sample of each here.
// biome-ignore-all lint/suspicious/noTemplateCurlyInString: the samples are source code
import { describe, expect, test } from "vitest";
import * as syntax from "../src/internal.js";
import { LANGUAGES } from "../src/languages.js";

const javascript = {
  path: "a.js",
  method: "class Cart { total(price, rate) { if (price > 1) { return tax.of(price, 2); } sum = rate; return sum; } }",
  constants: { yes: ["[1, 'a']", "({ a: -1 })", "Promise.resolve(null)"], no: ["[a]", "read(1)", "cache.set('a', 1)"] },
  literals: { "1_000n": 1000, "'a\\tb'": "a\tb", "`a${b}`": undefined },
  wrap: (expression) => `x = ${expression};`,
  formatted: [
    "f('a', [1,2,],); for (;a;) {}",
    'f(\n  "a", // why\n  [1, 2]\n)\nfor (; a; ) {}',
    "f('a', [1,2]); for (a;;) {}",
  ],
  dropsError: "function f() { try { save(); } catch {} }",
  reportsError: "function f() { try { save(); } catch (e) { throw e; } }",
  fails: "function f() { throw new Error('no'); }",
  prints: "function f() { console.log(1); }",
  unused: "function f(a) { void a; }",
  silences: { file: "/* eslint-disable */", place: "// eslint-disable-next-line no-var" },
  import: { statement: "const { a } = require('./cart');", of: "lib/cart/index.js", from: "lib/main.js" },
  test: 'test("adds", () => {});',
};

const SAMPLES = {
  javascript,
  typescript: {
    ...javascript,
    path: "a.ts",
    method: javascript.method.replace("price, rate", "price: Money, rate = base"),
    import: { statement: 'import { a } from "./cart.js";', of: "lib/cart.ts", from: "lib/main.ts" },
  },
  component: { ...javascript, path: "a.vue", around: (code) => `<p>if (</p>\n<script>\n${code}</script>` },
  python: {
    path: "a.py",
    method:
      'class Cart:\n  def total(self, price, rate):\n    "Doc."\n    if price > 1:\n      return tax.of(price, 2)\n    sum = rate\n    return sum\n',
    constants: { yes: ["[1, 'a']", "dict(a=-1)", "','.join(['a'])"], no: ["[a]", "read(1)", "path.resolve()"] },
    literals: { "1_000": 1000, "r'a\\tb'": "a\\tb", "f'a{b}'": undefined },
    wrap: (expression) => `x = ${expression}`,
    formatted: ["x = f('a',), 2", 'x = (f(\n  "a" # why\n), \\\n 2)', "x = f(b'a',), 2"],
    dropsError: "def f():\n  try:\n    save()\n  except Exception:\n    pass\n",
    reportsError: "def f():\n  try:\n    save()\n  except Exception:\n    raise\n",
    fails: "def f():\n  raise ValueError('no')\n",
    prints: "def f():\n  print(1)\n",
    unused: "def f(a):\n  del a\n",
    silences: { file: "# mypy: ignore-errors", place: "# noqa: E501" },
    import: { statement: "from .cart import a", of: "lib/cart/__init__.py", from: "lib/main.py" },
    test: "def test_adds(): pass",
  },
  go: {
    path: "a.go",
    method:
      "func (c *Cart) total(price, rate int) int { if price > 1 { return tax.of(price, 2) }; sum := rate; return sum }",
    constants: { yes: ["[]int{1}", "Point{X: -1}"], no: ["[]int{a}", "read(1)", "os.Getenv(`A`)"] },
    literals: { "1_000": 1000, "`a\\tb`": "a\\tb", '"a" + b': undefined },
    wrap: (expression) => `var x = ${expression}`,
    formatted: [
      "func f() { g(1,); for ;a; {} }",
      "func f() {\n g( // why\n1)\n for ; a; {\n}\n}",
      "func f() { g(1); for a();; {} }",
    ],
    dropsError: "func f() error { if err := save(); err != nil { return nil }; return nil }",
    reportsError: "func f() error { if err := save(); err != nil { return err }; return nil }",
    fails: 'func f() error { return errors.New("no") }',
    prints: "func f() { fmt.Println(1) }",
    unused: "func f(a int) { _ = a }",
    silences: { file: "//lint:file-ignore U1000", place: "//nolint:errcheck" },
    import: { statement: 'import "example.com/lib/cart"', of: "lib/cart/total.go", from: "main.go" },
    test: "func TestAdds(t *testing.T) {}",
  },
  rust: {
    path: "a.rs",
    method:
      "impl Cart { fn total(&self, price: u8, rate: u8) -> u8 { if price > 1 { return tax.of::<u8>(price, 2); } let sum = rate; sum } }",
    constants: {
      yes: ["vec![1]", "Point { x: -1 }", 'Some("a".to_string())', "None"],
      no: ["[a]", "read(1)", "a.into()"],
    },
    literals: { "1_000u32": 1000, 'r#"a\\tb"#': "a\\tb", "a!()": undefined },
    wrap: (expression) => `const X: T = ${expression};`,
    formatted: ["fn f() { g([0; 3],); }", "fn f() {\n g( // why\n[0;3]);\n}", "fn f() { g([0, 3]); }"],
    dropsError: "fn f() { let _ = save(); }",
    reportsError: "fn f() -> R { save()?; Ok(()) }",
    fails: 'fn f() { panic!("no"); }',
    prints: 'fn f() { println!("a"); }',
    unused: "fn f(a: u8) { let _ = a; }",
    silences: { file: "#![allow(warnings)]", place: "#[allow(dead_code)]" },
    import: { statement: "use cart::a;", line: "mod cart;", of: "src/cart/mod.rs", from: "src/main.rs" },
    test: "#[test]\nfn adds() {}",
  },
  java: {
    path: "A.java",
    method:
      "class Cart { int total(@Positive int price, int rate) { if (price > 1) { return tax.of(price, 2); } int sum = rate; return sum; } }",
    constants: {
      yes: ["new int[] {1}", "List.of(1, -1)", "new ArrayList<>()"],
      no: ["List.of(a)", "read(1)", "tax.of(1)"],
    },
    literals: { "1_000L": 1000, "0x1F": 31, '"a\\tb"': "a\tb", '"a" + b': undefined },
    wrap: (expression) => `T x = ${expression};`,
    formatted: [
      "void f() { g(1); for (;a;) {} }",
      "void f() {\n g( // why\n(1));\n for (; a; ) {\n}\n}",
      "void f() { g(1); for (a();;) {} }",
    ],
    dropsError: "void f() { try { save(); } catch (Exception e) {} }",
    reportsError: "void f() { try { save(); } catch (Exception e) { throw new Refused(e); } }",
    fails: 'void f() { throw new Refused("no"); }',
    prints: "void f() { System.out.println(1); }",
    unused: "void f(int a) { var unused = a; }",
    silences: { file: "// CHECKSTYLE:OFF", place: '@SuppressWarnings("all")' },
    import: { statement: "import lib.cart;", of: "lib/cart.java", from: "Main.java", other: "total(carts)" },
    test: "class CartTest { @Test void adds() {} }",
  },
};

describe.each(LANGUAGES)("$name", (language) => {
  const sample = SAMPLES[language.name];
  const parse = async (text) => {
    const source = await syntax.parseSource(sample.path, (sample.around ?? String)(`${text}\n`));
    expect([text, source.hasErrors]).toEqual([text, false]);
    return source;
  };
  const first = async (text, kind) => (await parse(text)).root.all(kind)[0];
  const expressionOf = async (expression) => syntax.sidesOf(await first(sample.wrap(expression), "assignment")).value;
  const statementIn = async (text) => syntax.coreOf(syntax.statementsOf(await first(text, "function"))[0]);
  const texts = (nodes) => nodes.map(({ text }) => text);

  test("gives the parts of a method", async () => {
    const func = await first(sample.method, "function");
    const [[branch], [call], [assignment]] = ["branch", "call", "assignment"].map((kind) => func.all(kind));
    expect(syntax.languageAt(func)).toBe(language);
    expect([syntax.ownerOf(func), syntax.nameOf(func), ...syntax.parametersOf(func)]).toEqual([
      "Cart",
      "total",
      "price",
      "rate",
    ]);
    expect([language.stubs.isMethod(func), language.stubs.isAbstract(func)]).toEqual([true, false]);
    expect(syntax.statementsOf(func)).toHaveLength(3);
    expect(texts(syntax.resultsOf(func))).toEqual([call.text, "sum"]);
    expect(syntax.conditionOf(branch).text).toBe("price > 1");
    expect(syntax.consequenceOf(branch).map((each) => syntax.coreOf(each).kind)).toEqual(["return"]);
    expect([syntax.receiverOf(call)?.text, syntax.nameOf(call), ...texts(syntax.argumentsOf(call))]).toEqual([
      "tax",
      "of",
      "price",
      "2",
    ]);
    const { target, value } = syntax.sidesOf(assignment);
    expect([target.text, value.text, language.shapes.declares(value)]).toEqual(["sum", "rate", false]);
    expect(language.shapes.declares(func.child("name"))).toBe(true);
  });

  test("reads literals, and tells what is constant", async () => {
    for (const [text, value] of Object.entries(sample.literals))
      expect(syntax.literalOf(await expressionOf(text)), text).toBe(value);
    for (const text of [...sample.constants.yes, ...sample.constants.no])
      expect(syntax.isConstant(await expressionOf(text)), text).toBe(sample.constants.yes.includes(text));
  });

  test("sees through layout, and through nothing else", async () => {
    const [one, same, other] = await Promise.all(
      sample.formatted.map(async (text) => syntax.signatureOf((await parse(text)).root)),
    );
    expect(same).toBe(one);
    expect(other).not.toBe(one);
  });

  test("finds where an error is dropped", async () => {
    const sinks = async (text) => (await parse(text)).root.walk().flatMap((node) => language.errors.sinkAt(node) ?? []);
    expect((await sinks(sample.dropsError)).map(({ guarded }) => guarded[0].text)).toEqual([
      expect.stringContaining("save()"),
    ]);
    expect(await sinks(sample.reportsError)).toEqual([]);
    expect(language.errors.letsOut(await first(sample.reportsError, "call"))).toBe(true);
  });

  test("tells failing, printing and quieting a warning apart", async () => {
    const statements = await Promise.all([sample.fails, sample.prints, sample.unused].map(statementIn));
    const tells = [language.errors.fails, syntax.isLogging, ({ text }) => language.stubs.quietsUnused.test(text)];
    expect(tells.map((tell) => statements.filter(tell))).toEqual(statements.map((each) => [each]));
  });

  test("knows what silences a check", () => {
    const { wholeFile, onePlace } = language.suppressions;
    const { file, place } = sample.silences;
    expect([wholeFile.test(file), wholeFile.test(place), onePlace.test(place), onePlace.test("// a note")]).toEqual([
      true,
      false,
      true,
      false,
    ]);
  });

  test("follows an import", async () => {
    const { statement, line = statement, of, from, other = "total(cart)" } = sample.import;
    const { root } = await parse(`${statement}\n${sample.unused}`);
    expect(root.parts.map(language.imports.isImport)).toEqual([true, false]);
    expect([syntax.importName(of), syntax.importsFile(from, line, of)]).toEqual(["cart", true]);
    expect(syntax.importsFile(from, other, of)).toBe(false);
  });

  test("finds a test", async () => {
    expect((await parse(sample.test)).tests).toMatchObject([{ names: [expect.stringMatching(/adds$/i)] }]);
  });
});

test("reads only the scripts of a component, each in its place", async () => {
  const text = `<!-- <script>old()</script> -->
<svelte:head><script>track()</script></svelte:head>
<script type="application/ld+json">{"a": 1}</script>
<script lang="ts" generic="T extends List<U>">\r\n  first(a as T)\r\n</script >
<p>é 😀 {markup()}</p><script module>second()</script>`;
  const { root, hasErrors } = await syntax.parseSource("a.svelte", text);
  expect([hasErrors, ...root.all("call").map(({ text, line }) => `${line} ${text}`)]).toEqual([
    false,
    "5 first(a as T)",
    "7 second()",
  ]);
});

test("tells two components apart by their markup", async () => {
  const signatureWith = async (word) =>
    syntax.signatureOf((await syntax.parseSource("a.vue", `<template>${word}</template><script>f()</script>`)).root);
  expect(await signatureWith("Free")).not.toBe(await signatureWith("Paid"));
});

test("reads Flow's types, and leaves its code as it is", async () => {
  const text = `// @flow
import typeof Shop from "./shop";
opaque type Id = string;
type Options = {| +express: boolean, note: ?string |};
export function cost(total: ?number, options: { rate: number, ... }): ?Array<?Id> {
  return total ? { low: -total } : options.rate ?? [+total];
}`;
  const { root, hasErrors } = await syntax.parseSource("a.js", text);
  expect([hasErrors, ...["branch", "unary", "binary"].map((kind) => root.all(kind).length)]).toEqual([false, 1, 2, 1]);
});
