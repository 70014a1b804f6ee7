import { carriesOn } from "../idioms.js";
import type { ErrorSink, Errors } from "../language.js";
import type { SyntaxNode } from "../node.js";
import { consequenceOf, nameOf, receiverOf, sidesOf } from "../shapes.js";

const DISCARDS = /^(ok|unwrap_or(_default|_else)?)$/;
/** What follows an operation whose error goes on, such as `?` or `.unwrap()`. */
const HANDS_ON = /^(\?|\s*\.(map_err|unwrap\(|expect|context|with_context|ok_or))/;

/** `Err(_) => 0` */
function errorArm(node: SyntaxNode): ErrorSink | undefined {
  const matched = /^Err\(_\w*\)/.test(node.text) && node.enclosing("switch")?.child("value");
  const instead = matched ? consequenceOf(node) : [];
  return matched && carriesOn(instead) ? { node, guarded: [matched], instead, common: true } : undefined;
}

function discardedBy(node: SyntaxNode): SyntaxNode | undefined {
  if (node.kind === "call") return DISCARDS.test(nameOf(node) ?? "") ? receiverOf(node) : undefined;
  return node.kind === "assignment" && /^(let )?_ =/.test(node.text) ? sidesOf(node).value : undefined;
}

function textAfter(node: SyntaxNode): string {
  const func = node.enclosing("function") ?? node;
  return func.text.slice(node.end - func.start);
}

export const errors: Errors = {
  sinkAt(node) {
    if (node.kind === "case") return errorArm(node);
    const discarded = discardedBy(node);
    return discarded && { node, guarded: [discarded], instead: [], common: discarded.text !== "err" };
  },
  areValues: true,
  letsOut: (operation) => HANDS_ON.test(textAfter(operation)) || operation.parent?.kind === "switch",
  fails: (node) =>
    /^(panic|todo|unimplemented)!$/.test(nameOf(node) ?? "") ||
    ((node.kind === "return" || node.kind === "call" || node.kind === "assignment") && /\bErr\(/.test(node.text)),
  prints: /^e?println!\(/,
};
