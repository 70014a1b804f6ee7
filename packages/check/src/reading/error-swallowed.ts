import {
  type ErrorSink,
  functionAround,
  isLogging,
  languageAt,
  nameOf,
  type SourceFile,
  type SyntaxNode,
  signatureOf,
} from "@counterfoil/syntax/internal";
import { added, type ChangedFile, isProduct, quote, type ReadingRule } from "./change.js";
import { commentsIn, coreOf, formerly, gainsTest, wordsOf } from "./code.js";

/** Of a name's words: it promises no error, as `try parse`, `is valid` and `get or null` do. */
const LENIENT_NAME =
  /^(try|is|has|can|safe(ly)?|maybe|supports?|exists|close|dispose|clean ?up|drop|del)\b|\b(or (null|none|default|undefined)|exists|quietly|silently)$/;
/** A null or a false can signal the failure. These values look like a success. */
const FAILS_OPEN = /^return\b.*(\b(true|0)|\[\]|\{\}|""|'');?$/i;

const sinksIn = (root: SyntaxNode) => root.walk().flatMap((node) => languageAt(root).errors.sinkAt(node) ?? []);

/** Whether the earlier function made one of the guarded calls, and let its errors out. */
function usedToReport({ guarded }: ErrorSink, old: SyntaxNode): boolean {
  const { areValues, letsOut } = languageAt(old).errors;
  const operations = (node: SyntaxNode) =>
    node.walk().filter(({ kind }) => kind === "call" || kind === "index" || kind === "throw" || kind === "binary");
  const wanted = new Set(
    guarded.flatMap((node) => (areValues ? operations(node).slice(0, 1) : operations(node))).map(signatureOf),
  );
  const sunk = sinksIn(old).flatMap((sink) => sink.guarded);
  return operations(old).some(
    (node) => wanted.has(signatureOf(node)) && !sunk.some((each) => each.contains(node)) && letsOut(node),
  );
}

function isSwallowed(sink: ErrorSink, file: ChangedFile, source: SourceFile, files: ChangedFile[]): boolean {
  const { node, instead, narrow, common, claimsSuccess } = sink;
  const func = functionAround(node);
  const [name, old] = [func && nameOf(func), formerly(func, file)];
  // Catching one kind of error, with a test for it, is a decision.
  if (old && usedToReport(sink, old)) return !(narrow && gainsTest(files, name));
  if (narrow || common || LENIENT_NAME.test(wordsOf(name)) || instead.some(isLogging)) return false;
  if (instead.every((statement) => coreOf(statement).kind === "noop")) {
    return commentsIn(source, node).every((comment) => /\b(TODO|FIXME|for now)\b/i.test(comment));
  }
  return (claimsSuccess || instead.some(({ text }) => FAILS_OPEN.test(text))) && !gainsTest(files, name);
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
      sinksIn(source.root)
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
