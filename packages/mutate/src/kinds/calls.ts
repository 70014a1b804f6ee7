import { argumentsOf, type Edit, languageAt, nameOf, quoted, receiverOf } from "@counterfoil/syntax/internal";
import type { Planter } from "../mutant.js";

const TWINS = new Map(
  "min/max Min/Max ceil/floor Ceil/Floor any/all some/every anyMatch/allMatch startswith/endswith startsWith/endsWith starts_with/ends_with HasPrefix/HasSuffix replaceAll/replace lower/upper toLowerCase/toUpperCase to_lowercase/to_uppercase ToLower/ToUpper indexOf/lastIndexOf Index/LastIndex"
    .split(" ")
    .map((pair) => pair.split("/"))
    .flatMap(([a = "", b = ""]) => [[a, b] as const, [b, a] as const]),
);
/** Calls that give back the same type of value that they are given, so that the code still runs without them. */
const ADJUSTS =
  /^([lr]?strip|trim\w*|(to_?)?(ascii_)?(lower|upper)(_?case)?|casefold|title|capitalize|replace_?(all|n)?|normalize|(to)?sort(ed)?|(to)?rev(erse|ersed)?|filter|slice|substring|skip|take|[lr]just|zfill|pad(start|end)|remove(prefix|suffix)|abs|round|trunc|ceil|floor|clamp|m(in|ax)|(deep)?copy|clone)$/i;
const LIBRARY = /^(Math|math|strings|bytes|slices|copy|((std|core)::)?(cmp|mem))$/;

export const calls: Planter = (node, { mutation }) => {
  if (mutation.isDroppable(node)) {
    const description = `${quoted(node.text)} is dropped`;
    return [{ node, kind: "dropped_call", replacement: mutation.dropped(node), description }];
  }
  if (node.kind !== "call") return [];

  const name = nameOf(node) ?? "";
  const [callee, receiver, twin] = [languageAt(node).shapes.calleeOf(node), receiverOf(node), TWINS.get(name)];
  const kept = receiver && !LIBRARY.test(receiver.text) ? receiver : argumentsOf(node)[0];
  const edits: Edit[] = [];
  if (twin && callee) {
    edits.push({
      node: callee.kind === "member" ? (callee.parts.at(-1) ?? callee) : callee,
      kind: "operator",
      replacement: twin,
    });
  }
  if (!ADJUSTS.test(name) || node.parent?.kind === "statement") return edits;
  // Either argument of a `min` or a `max` may be the bound, and the other what is left without it.
  const others = /^m(in|ax)$/i.test(name) && kept !== receiver ? argumentsOf(node).slice(1, 2) : [];
  for (const each of [kept ?? [], others].flat().filter(({ text }) => !/^(\.\.\.|\*|\w+=)/.test(text))) {
    const replacement = each === receiver ? each.text : `(${each.text})`;
    const description = `the call of ${quoted(name)} is dropped${each === kept ? "" : `, leaving ${quoted(each.text)}`}`;
    edits.push({ node, kind: "dropped_call", replacement, description });
  }
  return edits;
};
