import {
  argumentsOf,
  conditionOf,
  consequenceOf,
  functionAround,
  nameOf,
  receiverOf,
  type SourceFile,
  type SyntaxNode,
  sidesOf,
  signatureOf,
  statementsOf,
} from "@counterfoil/syntax";
import { added, type ChangedFile, isProduct, quote, type ReadingRule } from "./change.js";
import { commentsIn, coreOf, formerly, gainsTest, isConstant, isLogging } from "./code.js";

/** A place where an error goes no further. */
interface Sink {
  node: SyntaxNode;
  /** The code whose errors end here. */
  guarded: SyntaxNode[];
  /** What is done in place of reporting them. */
  instead: SyntaxNode[];
  /** It takes only errors of types that it names. */
  narrow?: boolean;
  /** It is suspect only where the earlier code let the error out, since new code does this all the time. */
  common?: boolean;
}

/** Errors that code routinely catches in order to test for something, such as a missing file. */
const EXPECTED =
  /^\W*((ImportError|ModuleNotFoundError|Stop(Async)?Iteration|KeyboardInterrupt|(\w+\.)?CancelledError|BrokenPipeError)\W*)+$/;
const LENIENT_NAME =
  /^_*(try|is|has|can|safe|maybe|supports?|exists|close|dispose|cleanup|drop|del)|(or_?(null|none|default|undefined)|exists|quietly|silently)$/i;
const IS_ERROR = /^(\w*err\w*|e) != nil$/i;

/** Whether statements let the caller go on as if nothing had failed. */
function carriesOn(statements: SyntaxNode[], error = ""): boolean {
  const isPlain = (node: SyntaxNode) =>
    isConstant(node) || (node.kind === "identifier" && node.text !== error && !/err/i.test(node.text));
  return statements.map(coreOf).every((node) => {
    if (/^(pass|continue|break|empty)_|^ellipsis/.test(node.type) || isLogging(node)) return true;
    const values =
      node.kind === "return" ? node.parts : node.kind === "assignment" ? [sidesOf(node).value ?? node] : [node];
    const each = values.flatMap((value) => (value.type === "expression_list" ? value.parts : value));
    return each.every(isPlain) && !/\bErr\(/.test(node.text);
  });
}

function handlerSink(node: SyntaxNode): Sink | undefined {
  const caught = node.child("value");
  const types = (caught?.type === "as_pattern" ? caught.parts[0] : caught)?.text ?? "";
  const error = (node.child("parameter") ?? caught?.child("alias"))?.text;
  const [instead, body] = [statementsOf(node), node.parent?.child("body")];
  if (!body || EXPECTED.test(types) || !carriesOn(instead, error)) return undefined;
  return { node, guarded: statementsOf(body), instead, narrow: types !== "" && !/\b(Base)?Exception\b/.test(types) };
}

function callSink(node: SyntaxNode, language: string): Sink | undefined {
  const [name, receiver, [first]] = [nameOf(node) ?? "", receiverOf(node), argumentsOf(node)];
  if (name === "catch" && receiver && first?.kind === "function" && carriesOn(statementsOf(first))) {
    return { node, guarded: [receiver], instead: statementsOf(first), common: true };
  }
  const block =
    name === "suppress" &&
    node
      .ancestors()
      .find(({ type }) => type === "with_statement")
      ?.child("body");
  if (block && !EXPECTED.test(node.child("arguments")?.text ?? "")) {
    return { node, guarded: statementsOf(block), instead: [], narrow: !/\b(Base)?Exception\b/.test(node.text) };
  }
  const func = functionAround(node);
  if (language === "go" && name === "recover" && func) {
    const branch = node.enclosing("branch");
    const instead = branch && node.enclosing("function")?.contains(branch) ? consequenceOf(branch) : [];
    const isDropped = branch
      ? carriesOn(instead)
      : node.parent?.kind === "statement" || /^_ =/.test(node.enclosing("assignment")?.text ?? "");
    return isDropped ? { node: branch ?? node, guarded: statementsOf(func), instead } : undefined;
  }
  const discards = language === "rust" && /^(ok|unwrap_or(_default|_else)?)$/.test(name);
  return discards && receiver ? { node, guarded: [receiver], instead: [], common: true } : undefined;
}

function goSink(node: SyntaxNode): Sink | undefined {
  const condition = node.kind === "branch" ? conditionOf(node) : undefined;
  if (!condition || !IS_ERROR.test(condition.text) || node.child("alternative")) return undefined;
  const instead = consequenceOf(node);
  const siblings = node.parent?.parts ?? [];
  const origin = node.child("initializer") ?? siblings[siblings.indexOf(node) - 1];
  const mayFail = /\berror\)?$/.test(node.enclosing("function")?.child("result")?.text ?? "");
  const last = instead.at(-1);
  // A bare return hands on a named error.
  if (!origin || !carriesOn(instead) || (mayFail && last?.text === "return")) return undefined;
  const claimsSuccess = mayFail && last?.kind === "return";
  if (claimsSuccess && !last.text.endsWith("nil")) return undefined;
  return { node, guarded: [origin], instead, common: !claimsSuccess && instead.length > 0 };
}

function sinkAt(node: SyntaxNode, language: string): Sink | undefined {
  if (node.kind === "handler") return handlerSink(node);
  if (node.kind === "call") return callSink(node, language);
  if (language !== "go" && language !== "rust") return undefined;
  const { value } = node.kind === "assignment" ? sidesOf(node) : {};
  if (value && /^(let )?([\w.]+, )*_ :?=/.test(node.text)) {
    return { node, guarded: [value], instead: [], common: value.text !== "err" };
  }
  const matched = node.kind === "case" && /^Err\(_\w*\)/.test(node.text) && node.enclosing("switch")?.child("value");
  if (!matched) return goSink(node);
  const instead = consequenceOf(node);
  return carriesOn(instead) ? { node, guarded: [matched], instead, common: true } : undefined;
}

const sinksIn = (root: SyntaxNode, language: string) => root.walk().flatMap((node) => sinkAt(node, language) ?? []);

/** Whether the earlier function made one of the guarded calls, and let its errors out. */
function usedToReport({ guarded }: Sink, old: SyntaxNode, language: string): boolean {
  const operations = (node: SyntaxNode) =>
    node.walk().filter(({ kind }) => kind === "call" || kind === "index" || kind === "throw" || kind === "binary");
  const compiled = language === "go" || language === "rust";
  const wanted = new Set(
    guarded.flatMap((node) => (compiled ? operations(node).slice(0, 1) : operations(node))).map(signatureOf),
  );
  const sunk = sinksIn(old, language).flatMap((sink) => sink.guarded);
  return operations(old).some((node) => {
    if (!wanted.has(signatureOf(node)) || sunk.some((each) => each.contains(node))) return false;
    if (language === "go")
      return (
        /\berr\w*\b[^=]*:?=/i.test(node.enclosing("assignment")?.text ?? "") || node.parent?.parent?.kind === "return"
      );
    return (
      language !== "rust" ||
      /^(\?|\s*\.(map_err|unwrap\(|expect|context|with_context|ok_or))/.test(old.text.slice(node.end - old.start)) ||
      node.parent?.kind === "switch"
    );
  });
}

function isSwallowed(sink: Sink, file: ChangedFile, source: SourceFile, files: ChangedFile[]): boolean {
  const { node, instead, narrow, common } = sink;
  const func = functionAround(node);
  const [name, old] = [func && nameOf(func), formerly(func, file)];
  // Catching one kind of error, with a test for it, is a decision.
  if (old && usedToReport(sink, old, source.language)) return !(narrow && gainsTest(files, name));
  if (narrow || common || LENIENT_NAME.test(name ?? "") || instead.some(isLogging)) return false;
  if (instead.every(({ type, text }) => type === "pass_statement" || text === "...")) {
    return commentsIn(source, node).every((comment) => /\b(TODO|FIXME|for now)\b/i.test(comment));
  }
  // A null or a false can signal the failure. These values look like a success.
  const failsOpen = instead.some(({ text }) => /^return\b.*(\b(true|nil|0)|\[\]|\{\}|""|'');?$/i.test(text));
  return failsOpen && !gainsTest(files, name);
}

export const errorSwallowed: ReadingRule = {
  codes: {
    error_swallowed: {
      meaning: "An error is caught and dropped, so that the caller takes a failure for a success.",
      remedy:
        "Fix the cause, or let the error reach the caller. If one kind of error is expected, catch only that, and test it.",
    },
  },
  inspect: ({ files }) =>
    added(files.filter(isProduct), (source) =>
      sinksIn(source.root, source.language)
        .filter(({ node }) => !source.isTestOnly(node))
        .map((sink) => ({ key: signatureOf(sink.node), sink, source })),
    )
      .filter(({ sink, file, source }) => isSwallowed(sink, file, source, files))
      .map(({ sink: { node }, file: { path } }) => {
        const func = functionAround(node);
        const message = `${(func && nameOf(func)) ?? path} drops an error and carries on: ${quote(node.text)}`;
        return { code: "error_swallowed", severity: "warning", path, line: node.line, message };
      }),
};
