import type { TestSite } from "../language.js";
import type { Parsed, SyntaxNode } from "../node.js";
import { isString, stringValue } from "../strings.js";
import { titleOf } from "../titles.js";

const GROUP = /^[xf]?(describe|suite|context)$/;
const TEST = /^[xf]?(it|test|specify)$/;
const MODIFIER =
  /^(only|skip|todo|each|for|concurrent|sequential|serial|parallel|shuffle|fails|failing|skipIf|runIf|fixme)$/;
const TEST_MODULE = /^(tape|tap|ava|node:test|tape-\w+)$/;
const PLACEHOLDERS = /%[sdifjoOp#$%]|\$[\w#][\w.]*/;
const FUNCTIONS = new Set(["arrow_function", "function_expression", "generator_function"]);

/** `test.each(rows)` as its words, and the arguments given on the way. */
function chainOf(callee: SyntaxNode | undefined): { words: string[]; given: SyntaxNode[] } | undefined {
  if (callee?.type === "identifier") return { words: [callee.text], given: [] };
  if (callee?.type === "member_expression") {
    const chain = chainOf(callee.child("object"));
    return chain && { ...chain, words: [...chain.words, callee.child("property")?.text ?? ""] };
  }
  const given = callee?.type === "call_expression" && callee.child("arguments");
  const chain = given ? chainOf(callee.child("function")) : undefined;
  return given && chain && MODIFIER.test(chain.words.at(-1) ?? "")
    ? { ...chain, given: [...chain.given, given] }
    : undefined;
}

/** The names under which the file takes a runner's default export, as in `const check = require("tape")`. */
function aliasesIn(root: SyntaxNode): Set<string> {
  const aliases = new Set<string>();
  for (const node of root.parts.flatMap((statement) => [statement, ...statement.parts])) {
    const imported = node.type === "import_statement";
    const source = imported ? node.child("source") : node.child("value")?.child("arguments")?.parts[0];
    const name = imported ? node.parts[0]?.parts[0] : node.child("name");
    if (name?.type === "identifier" && TEST_MODULE.test(stringValue(source) ?? "")) aliases.add(name.text);
  }
  return aliases;
}

function saysSkip(options: SyntaxNode): boolean {
  return (options.type === "object" ? options.parts : []).some((pair) => {
    const value = pair.child("value");
    return /^["']?(skip|todo)\b/.test(pair.text) && value && (value.type === "true" || Boolean(stringValue(value)));
  });
}

/** A function that calls `this.skip()` or `t.todo()` whatever happens. */
function skipsItself(func: SyntaxNode): boolean {
  const context = (func.child("parameter") ?? func.child("parameters")?.parts[0])?.text;
  return (func.child("body")?.parts ?? []).some(({ parts: [call] }) => {
    const receiver = /^(\w+)\.(skip|todo)$/.exec(call?.child("function")?.text ?? "")?.[1];
    const reasons = call?.child("arguments")?.parts ?? [];
    return receiver !== undefined && ["this", context].includes(receiver) && reasons.every(isString);
  });
}

function substanceOf(argument: SyntaxNode): (SyntaxNode | string)[] {
  const body = argument.child("body");
  if (!FUNCTIONS.has(argument.type) || !body) return [argument];
  const parameters = argument.child("parameters") ?? argument.child("parameter") ?? [];
  const statements = body.type === "statement_block" ? body.parts : [body];
  return [argument.children[0]?.type === "async" ? "async" : "", parameters, "=>", statements].flat();
}

function readCall(node: SyntaxNode, aliases: Set<string>) {
  const chain = node.type === "call_expression" ? chainOf(node.child("function")) : undefined;
  const list = node.child("arguments");
  if (!chain || list?.type !== "arguments" || node.role === "function") return undefined;
  const at = chain.words.findLastIndex((word) => !MODIFIER.test(word));
  const [word = "", ...modifiers] = chain.words.slice(at);
  const isGroup = GROUP.test(word);
  if (at < 0 || at > 1 || !(isGroup || TEST.test(word) || (at === 0 && aliases.has(word)))) return undefined;
  const [first] = list.parts;
  const hasFunction = list.parts.some(({ type }) => FUNCTIONS.has(type));
  // `pattern.test(text)` is no test, and neither is `test(value)`.
  if (!first || (!hasFunction && (at > 0 || (list.parts.length === 1 && !isString(first))))) return undefined;

  const title = FUNCTIONS.has(first.type) || first.type === "object" ? undefined : first;
  const rest = list.parts.filter((argument) => argument !== title);
  const skipped =
    word.startsWith("x") ||
    modifiers.some((modifier) => /^(skip|todo|fixme)$/.test(modifier)) ||
    rest.length === 0 ||
    rest.some(saysSkip) ||
    rest.some(skipsItself);
  const named = title
    ? titleOf(title, chain.given.length > 0 ? { placeholders: PLACEHOLDERS } : {})
    : { name: first.child("name")?.text ?? "<anonymous>", titlePattern: /^.*$/s };
  const substance = [
    ...(word.startsWith("x") ? ["skip"] : []),
    ...modifiers,
    ...chain.given,
    ...rest.flatMap(substanceOf),
  ];
  return { isGroup, title, ...named, skipped, substance };
}

export function tests({ root }: Parsed): TestSite[] {
  const aliases = aliasesIn(root);
  const calls = new Map<SyntaxNode, NonNullable<ReturnType<typeof readCall>>>();
  const sites: TestSite[] = [];
  for (const node of root.walk()) {
    const call = readCall(node, aliases);
    if (!call) continue;
    calls.set(node, call);
    if (call.isGroup) continue;
    const path = [...node.ancestors().toReversed(), node].flatMap((each) => calls.get(each) ?? []);
    const { title, titlePattern, substance } = call;
    const skipped = path.some((each) => each.skipped);
    sites.push({ node, names: path.map(({ name }) => name), title, titlePattern, substance, skipped });
  }
  return sites;
}
