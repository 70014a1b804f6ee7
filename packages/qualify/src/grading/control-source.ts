// The source text of control tests. Each stands beside a real test, asserts as that one does, and cannot hold.
import { randomInt } from "node:crypto";
import type { SourceFile, SyntaxNode } from "@counterfoil/syntax";

type Test = SourceFile["tests"][number];

interface Insertion {
  /** An offset after the real test, so that none of its lines moves. */
  at: number;
  text: string;
}

/** `mark` gives a new word for one control's name, by which its result is found. */
type Writer = (file: SourceFile, test: Test, mark: () => string) => Insertion | undefined;

const MOST_ASSERTIONS = 4;

export const randomWord = () => Array.from({ length: 10 }, () => String.fromCharCode(97 + randomInt(26))).join("");
const anyText = () => `"${randomWord()}"`;

const COMPARES =
  /^((strict|deep|deepStrict|loose)?equals?|is|same|eql?|to(Be|Equal|StrictEqual|Contain|Match)|assert(Equals?|Is|In))$/i;
const WANTS_TRUTH = /^(assert|ok|true|truthy|toBeTruthy|assertTrue)$/;
const WANTS_THROW = /^(throws|toThrow|toThrowError)$/;
const ASSERTION_MODULE = /^(import|const|let|var)\b[^"']*["']((node:)?assert(\/strict)?|chai|uvu\/assert)["']/;

/** Arguments for which the assertion of this name fails. Undefined for a name that we do not know. */
function failingArguments(name: string, falsehood: string): string[] | undefined {
  if (COMPARES.test(name)) return [anyText(), anyText()];
  if (WANTS_TRUTH.test(name)) return [falsehood];
  return WANTS_THROW.test(name) ? ["() => {}"] : undefined;
}

/** `a.b(x).c` as a, b and c. Empty for anything but such a chain. */
function wordsOf(callee: SyntaxNode | undefined): string[] {
  if (callee?.kind === "identifier") return [callee.text];
  if (callee?.kind === "call") return wordsOf(callee.child("function"));
  const outer = callee?.kind === "member" ? wordsOf(callee.parts[0]) : [];
  return outer.length > 0 ? [...outer, callee?.parts.at(-1)?.text ?? ""] : [];
}

/** A failing call of each assertion function that a test uses, since a solution may have replaced any one. */
function failingCalls(
  { root: file }: SourceFile,
  test: Test,
  context: string | undefined,
  falsehood: string,
): string[] {
  // A function of the project's own may be called `equals` too, and need not throw.
  const imports = file.parts.filter(({ text }) => ASSERTION_MODULE.test(text));
  const imported = new Set(imports.flatMap(({ text }) => text.match(/\w+/g) ?? []));
  const chains = test.nodes.flatMap((node) => node.all("call")).map((call) => wordsOf(call).join("."));
  const calls = [...new Set(chains)].flatMap((chain) => {
    const [root = "", ...rest] = chain.split(".");
    const given = failingArguments(rest.at(-1) ?? root, falsehood);
    const isAssertion = root === context || root === "assert" || root === "expect" || imported.has(root);
    if (!given || !isAssertion || rest.some((word) => /^(not|resolves|rejects)$/.test(word))) return [];
    return root === "expect"
      ? `expect(${given[0]}).${rest.join(".")}(${given[1] ?? ""})`
      : `${chain}(${given.join(", ")})`;
  });
  return calls.slice(0, MOST_ASSERTIONS);
}

const MODIFIER = /^(only|skip|todo|each|for|fails|failing|skipIf|runIf)$/;

const javascript: Writer = (file, test, mark) => {
  const { text, tests } = file;
  // A failing subtest would fail the test around it.
  const own = test.nodes.at(-1);
  const node = tests.map(({ nodes }) => nodes.at(-1)).find((each) => own && each?.contains(own));
  if (!node) return undefined;
  const declarer = (call: SyntaxNode) => wordsOf(call).filter((word) => !MODIFIER.test(word));
  const body = node.child("arguments")?.parts.findLast(({ kind }) => kind === "function");
  const parameter = (body?.child("parameter") ?? body?.child("parameters"))?.all("identifier")[0]?.text;
  const isTable = wordsOf(node).some((word) => word === "each" || word === "for");
  const calls = failingCalls(file, test, isTable ? undefined : parameter, "false");
  const ends = new RegExp(`\\b${parameter}\\.(end|plan)\\(`).test(node.text);
  const usesContext = (call: string) => ends || call.startsWith(`${parameter}.`);
  // In tape, a throw would end the whole process.
  const otherwise = ends ? `${parameter}.fail(${anyText()})` : `throw new Error(${anyText()})`;
  const title = () => JSON.stringify(`${test.names.at(-1)} ${mark()}`);
  const controls = (calls.length > 0 ? calls : [otherwise]).map(
    (call) =>
      `${declarer(node).join(".")}(${title()}, (${usesContext(call) ? parameter : ""}) => {\n  ${call};${ends ? `\n  ${parameter}.end();` : ""}\n});\n`,
  );
  // Mocha runs the tests that are in no group before all others.
  const group = node.ancestors().findLast((each) => /^(describe|suite|context)$/.test(declarer(each).at(-1) ?? ""));
  const all = controls.join("");
  const grouped = group ? `${declarer(group).join(".")}(${JSON.stringify(test.names[0])}, () => {\n${all}});\n` : all;
  return { at: text.length, text: `\n;${grouped}` };
};

const python: Writer = (file, test, mark) => {
  const { root, tests } = file;
  const last = tests.at(-1)?.nodes.at(-1);
  const at = root.parts.find((statement) => last && statement.contains(last))?.end;
  const owner = test.nodes.at(-1)?.enclosing("class");
  const define = (indent: string, self: string, statement: string) =>
    `${indent}def ${test.names.at(-1)}_${mark()}(${self}):\n${indent}    ${statement}\n\n`;
  const plain = `assert ${anyText()} == ${anyText()}`;
  const calls = failingCalls(file, test, "self", "False").filter((call) => call.startsWith("self."));
  // pytest runs a function and a TestCase by different code, and a class with bases may be either.
  const asFunction = calls.length === 0 ? define("", "", plain) : "";
  const methods = (calls.length > 0 ? calls : [plain]).map((call) => define("    ", "self", call));
  const asCase = owner?.child("superclasses")
    ? `class ${test.names[0]}${randomWord()}(__import__("unittest").TestCase):\n${methods.join("")}`
    : "";
  return at === undefined ? undefined : { at, text: `\n\n${asFunction}${asCase}` };
};

const go: Writer = ({ text, tests }, { names: [name = ""] }, mark) => {
  const type = tests
    .find(({ names }) => names[0]?.startsWith("Test"))
    ?.nodes.at(-1)
    ?.child("parameters")
    ?.parts[0]?.child("type")?.text;
  const title = name.replace(/^(Test|Example|Fuzz)/, "Test");
  return type
    ? { at: text.length, text: `\nfunc ${title}_${mark()}(t ${type}) {\n\tt.Error(${anyText()})\n}\n` }
    : undefined;
};

/** Code in the same file can shadow a macro. */
const rust: Writer = ({ text }, test, mark) => {
  const module = test.nodes.at(-1)?.parent;
  const same = anyText();
  const checks = [
    `assert_eq!(${anyText()}, ${anyText()})`,
    `assert_ne!(${same}, ${same})`,
    `assert!(${anyText()}.is_empty())`,
  ];
  const controls = checks.map((check) => `#[test] fn ${test.names.at(-1)}_${mark()}() { ${check}; } `).join("");
  return module?.parent ? { at: module.end - 1, text: controls } : { at: text.length, text: `\n${controls}\n` };
};

const java: Writer = (_, { nodes, names }, mark) => {
  const method = nodes.at(-1);
  const annotation = method?.all("annotation").find(({ text }) => /^@[\w.]*\bTest\b/.test(text))?.text;
  const head = `${annotation?.replace(/\(.*/s, "") ?? "@org.junit.jupiter.api.Test"} public void ${names.at(-1)}_${mark()}()`;
  const isUnmarked = method?.text.startsWith("public void test");
  const text = ` ${isUnmarked ? head.replace(/^\S+/, "") : head} { throw new AssertionError(${anyText()}); }`;
  return method && { at: method.end, text };
};

export const CONTROL_WRITERS: Record<string, Writer> = { javascript, typescript: javascript, python, go, rust, java };
