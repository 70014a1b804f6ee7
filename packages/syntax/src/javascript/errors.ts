import { carriesOn } from "../idioms.js";
import type { ErrorSink, Errors } from "../language.js";
import type { SyntaxNode } from "../node.js";
import { argumentsOf, nameOf, receiverOf, statementsOf } from "../shapes.js";

function catchClause(node: SyntaxNode): ErrorSink | undefined {
  const [instead, body] = [statementsOf(node), node.parent?.child("body")];
  const isDropped = body && carriesOn(instead, node.child("parameter")?.text);
  return isDropped ? { node, guarded: statementsOf(body), instead } : undefined;
}

/** `promise.catch(() => {})` */
function catchCall(node: SyntaxNode): ErrorSink | undefined {
  const [receiver, [handler]] = [receiverOf(node), argumentsOf(node)];
  if (!receiver || handler?.kind !== "function" || !carriesOn(statementsOf(handler))) return undefined;
  return { node, guarded: [receiver], instead: statementsOf(handler), common: true };
}

export const errors: Errors = {
  sinkAt(node) {
    if (node.kind === "handler") return catchClause(node);
    return node.kind === "call" && nameOf(node) === "catch" ? catchCall(node) : undefined;
  },
  catchAllAt: (node) => (node.kind === "handler" ? (node.child("parameter")?.text ?? "") : undefined),
  areValues: false,
  letsOut: () => true,
  fails: ({ kind }) => kind === "throw",
  prints: /^process\.std(out|err)\.write\(/,
};
