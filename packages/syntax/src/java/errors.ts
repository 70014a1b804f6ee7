import { carriesOn } from "../idioms.js";
import type { Errors } from "../language.js";
import { statementsOf } from "../shapes.js";

/** Errors that code routinely catches in order to test for something, such as a missing class. */
const EXPECTED = /^\W*((ClassNotFoundException|NoClassDefFoundError|NoSuch(Method|Field)Exception)\W*)+$/;
const EVERY_ERROR = /\b(Throwable|(Runtime)?Exception)\b/;

export const errors: Errors = {
  sinkAt(node) {
    if (node.kind !== "handler") return undefined;
    const [caught, instead, body] = [node.parts[0], statementsOf(node), node.parent?.child("body")];
    const types = caught?.parts.find(({ type }) => type === "catch_type")?.text ?? "";
    if (!body || EXPECTED.test(types) || !carriesOn(instead, caught?.child("name")?.text)) return undefined;
    return { node, guarded: statementsOf(body), instead, narrow: !EVERY_ERROR.test(types) };
  },
  areValues: false,
  letsOut: () => true,
  fails: ({ kind }) => kind === "throw",
  prints: /^(System\.(out|err)\.print\w*|\w+\.printStackTrace)\(/,
};
