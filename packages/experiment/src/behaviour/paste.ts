// An example as a test file for the project's own runner. It passes on the old code, and fails on the new.
import { basename, dirname, extname, join, relative } from "node:path/posix";
import type { Value } from "@counterfoil/runners/internal";
import { type SyntaxNode, sidesOf } from "@counterfoil/syntax/internal";
import type { Example } from "./examples.js";
import { isPython, spell, spellCall } from "./spelling.js";
import type { Target } from "./targets.js";
import { ERROR } from "./trials.js";
import { entriesOf, facetsOf, isCompound, isPlain, partsOf, RESULT } from "./values.js";

export interface Paste {
  /** Beside the test that the input was made from. */
  path: string;
  text: string;
}

interface Check {
  /** What is imported. */
  name: string;
  /** Statements that come first. */
  steps: string[];
  actual: string;
  expected: string;
}

const isIterator = (value: Value) => isCompound(value) && value.type === "iterator";

function checkOf({ tried: { seed, call, old }, facet }: Example): Check | undefined {
  const { target } = seed;
  const [python, role] = [isPython(target), target.calls.roleOf(target.node)];
  const self = target.calls.selfOf(target.node);
  const isByClass = role === "static" || role === "constructor";
  const facets = facetsOf(old.result);
  const wanted = facet === ERROR ? RESULT : facet;
  const expected = facets.get(wanted);
  const isMade = entriesOf(call).every(([key, value]) => (key === self ? isByClass : isPlain(value)));
  const isWritten = expected !== undefined && (isIterator(expected) ? partsOf(expected) : [expected]).every(isPlain);
  if (!target.isPublic || !isMade || !isWritten || target.name.split(".").length > (isByClass ? 2 : 1))
    return undefined;

  const [, root, fields = ""] = /^([^.]*)(.*)/s.exec(wanted) ?? [];
  const name = target.name.split(".")[0] ?? "";
  const awaited = (text: string) =>
    !target.node.children.some(({ type }) => type === "async")
      ? text
      : python
        ? `asyncio.run(${text})`
        : `(await ${text})`;
  const check = { name, expected: spell(expected, python) };
  if (root === RESULT || (role === "constructor" && root === `:${self}`)) {
    const value = awaited(spellCall(target, call)) + fields;
    return {
      ...check,
      steps: [],
      actual: isIterator(expected) ? (python ? `list(${value})` : `[...${value}]`) : value,
    };
  }
  const given = entriesOf(call).find(([key]) => `:${key}` === root);
  if (!given || given[0] === self) return undefined;
  const called = awaited(spellCall(target, call, (value, key) => (key === given[0] ? "given" : spell(value, python))));
  return {
    ...check,
    steps: [`${python ? "" : "const "}given = ${spell(given[1], python)}`, called],
    actual: `given${fields}`,
  };
}

const PYTHON_IMPORTS = {
  "asyncio.run(": "import asyncio",
  "datetime.": "import datetime",
  "Decimal(": "from decimal import Decimal",
  "Fraction(": "from fractions import Fraction",
};

function inPython({ name, steps, actual, expected }: Check, module: string, runner: string | undefined): string[] {
  const code = [...steps, actual, expected].join();
  const needed = Object.entries(PYTHON_IMPORTS).flatMap(([use, line]) => (code.includes(use) ? line : []));
  const head = [
    ...needed,
    ...(runner === "unittest" ? ["import unittest"] : []),
    `from ${module} import ${name}`,
    "",
    "",
  ];
  const indented = (lines: string[]) => lines.map((line) => `    ${line}`);
  if (runner !== "unittest")
    return [...head, "def test_as_before():", ...indented([...steps, `assert ${actual} == ${expected}`])];
  const method = ["def test_as_before(self):", ...indented([...steps, `self.assertEqual(${actual}, ${expected})`])];
  return [...head, "class AsBefore(unittest.TestCase):", ...indented(method)];
}

/** Whether a function or its class is all that its file exports. Undefined if it is set on some other object. */
function isDefaultExport({ node, file }: Target, name: string): boolean | undefined {
  const isWhole = (each: SyntaxNode) =>
    (each.type === "export_statement" && each.children.some(({ type }) => type === "default")) ||
    (each.kind === "assignment" && sidesOf(each).target?.text === "module.exports");
  const holder = node.parent?.kind === "assignment" ? sidesOf(node.parent).target : undefined;
  if (holder?.kind === "member" && !/^(module\.)?exports(\.\w+)?$/.test(holder.text)) return undefined;
  const own = node.enclosing("class") ?? node;
  const whole = file.root
    .walk(({ kind }) => kind !== "function")
    .filter(isWhole)
    .flatMap(({ parts }) => parts.slice(-1));
  if (whole.some((value) => value === own || value.text === name)) return true;
  return own.parent?.kind === "pair" && !whole.some((value) => value.contains(own)) ? undefined : false;
}

/** `neighbour` is a test file, whose way of importing is followed. */
function inJavaScript(
  check: Check,
  target: Target,
  runner: string | undefined,
  neighbour: Paste,
): string[] | undefined {
  const { steps, actual, expected } = check;
  const isDefault = isDefaultExport(target, check.name);
  if (isDefault === undefined) return undefined;
  const isModule = /^import\b/m.test(neighbour.text);
  const load = (names: string, from: string) =>
    isModule ? `import ${names} from ${JSON.stringify(from)};` : `const ${names} = require(${JSON.stringify(from)});`;
  const path = `./${relative(dirname(neighbour.path), target.file.path)}`.replace(/^\.\/(?=\.\.\/)/, "");
  const [, usual = ""] = /from ["']\.[^"']*?(\.[cm]?[jt]s)?["']/.exec(neighbour.text) ?? [];
  const from = path.replace(/\.([cm]?)tsx?$/, (own, kind) => (usual.endsWith("ts") ? own : usual && `.${kind}js`));
  const own = load(isDefault ? check.name : `{ ${check.name} }`, from);
  const [expects, asserts] = [
    `expect(${actual}).toEqual(${expected})`,
    `assert.deepStrictEqual(${actual}, ${expected})`,
  ];
  const assert = load("assert", "node:assert");
  const forms: Record<string, [imports: string[], opener: string, assertion: string]> = {
    vitest: [[load("{ expect, test }", "vitest")], "test", expects],
    jest: [[], "test", expects],
    mocha: [[assert], "it", asserts],
    tape: [[load("test", "tape")], "test", `t.deepEqual(${actual}, ${expected})`],
    ava: [[load("test", "ava")], "test", `t.deepEqual(${actual}, ${expected})`],
  };
  const [imports, opener, assertion] = forms[runner ?? ""] ?? [[assert, load("test", "node:test")], "test", asserts];
  const body = [...steps, assertion].map((line) => `  ${line};`);
  const start = assertion.startsWith("t.") ? "async (t)" : body.join().includes("await ") ? "async ()" : "()";
  return [...imports, own, "", `${opener}("${check.name} behaves as before", ${start} => {`, ...body, "});"];
}

/** Undefined where the input or the result holds an object that only a test can build. */
export function pasteFor(example: Example, neighbour: Paste): Paste | undefined {
  const { target, module = "", tests } = example.tried.seed;
  const [check, runner] = [checkOf(example), tests[0]?.runner];
  const lines =
    check && (isPython(target) ? inPython(check, module, runner) : inJavaScript(check, target, runner, neighbour));
  if (!lines) return undefined;
  const file = basename(neighbour.path);
  const name = isPython(target)
    ? `test_${check.name.toLowerCase()}_as_before${extname(file)}`
    : `${check.name}-as-before${/([._-](test|spec))?\.\w+$/.exec(file)?.[0]}`;
  return { path: join(dirname(neighbour.path), name), text: `${lines.join("\n")}\n` };
}
