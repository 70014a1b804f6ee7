import { carriesOn } from "../idioms.js";
import type { ErrorSink, Errors } from "../language.js";
import type { SyntaxNode } from "../node.js";
import { nameOf, statementsOf } from "../shapes.js";

/** Errors that code routinely catches in order to test for something, such as a missing module. */
const EXPECTED =
  /^\W*((ImportError|ModuleNotFoundError|Stop(Async)?Iteration|KeyboardInterrupt|(\w+\.)?CancelledError|BrokenPipeError)\W*)+$/;
const EVERY_ERROR = /\b(Base)?Exception\b/;

function exceptClause(node: SyntaxNode): ErrorSink | undefined {
  const caught = node.child("value");
  const types = (caught?.type === "as_pattern" ? caught.parts[0] : caught)?.text ?? "";
  const [instead, body] = [statementsOf(node), node.parent?.child("body")];
  if (!body || EXPECTED.test(types) || !carriesOn(instead, caught?.child("alias")?.text)) return undefined;
  return { node, guarded: statementsOf(body), instead, narrow: types !== "" && !EVERY_ERROR.test(types) };
}

/** `with suppress(…):` */
function suppression(node: SyntaxNode): ErrorSink | undefined {
  const statement = node.ancestors().find(({ type }) => type === "with_statement");
  const block = statement?.child("body");
  if (!block || EXPECTED.test(node.child("arguments")?.text ?? "")) return undefined;
  return { node, guarded: statementsOf(block), instead: [], narrow: !EVERY_ERROR.test(node.text) };
}

export const errors: Errors = {
  sinkAt(node) {
    if (node.kind === "handler") return exceptClause(node);
    return node.kind === "call" && nameOf(node) === "suppress" ? suppression(node) : undefined;
  },
  catchAllAt(node) {
    const caught = node.child("value");
    const isBroad = node.kind === "handler" && (!caught || EVERY_ERROR.test(caught.text));
    return isBroad ? (caught?.child("alias")?.text ?? "") : undefined;
  },
  areValues: false,
  letsOut: () => true,
  fails: ({ kind }) => kind === "throw",
  prints: /^print\(/,
};
