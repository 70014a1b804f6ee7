import { argumentsOf, nameOf, receiverOf, type SyntaxNode } from "@counterfoil/syntax";
import { type Edit, type Planter, quoted } from "../mutant.js";

const TWINS = new Map(
  "min/max Min/Max ceil/floor Ceil/Floor any/all some/every startswith/endswith startsWith/endsWith starts_with/ends_with HasPrefix/HasSuffix lower/upper toLowerCase/toUpperCase to_lowercase/to_uppercase ToLower/ToUpper indexOf/lastIndexOf Index/LastIndex"
    .split(" ")
    .map((pair) => pair.split("/"))
    .flatMap(([a = "", b = ""]) => [[a, b] as const, [b, a] as const]),
);
/** Calls that give back the same type of value that they are given, so that the code still runs without them. */
const ADJUSTS =
  /^([lr]?strip|trim\w*|(to_?)?(ascii_)?(lower|upper)(_?case)?|casefold|title|capitalize|replace_?(all|n)?|normalize|(to)?sort(ed)?|(to)?rev(erse|ersed)?|filter|slice|substring|skip|take|[lr]just|zfill|pad(start|end)|remove(prefix|suffix)|abs|round|trunc|ceil|floor|clamp|m(in|ax)|(deep)?copy|clone)$/i;
const LIBRARY = /^(Math|math|strings|bytes|slices|copy)$/;

function dropStatement(statement: SyntaxNode, language: string): Edit {
  const python = language === "python" && "pass";
  const compiled = (language === "go" || language === "rust") && `if false { ${statement.text} }`;
  const description = `${quoted(statement.text)} is dropped`;
  return { node: statement, kind: "dropped_call", replacement: python || compiled || ";", description };
}

export const calls: Planter = (node, { language }) => {
  const [inner] = node.parts;
  if (node.kind === "statement" && inner) {
    const done = inner.type.startsWith("await") ? inner.parts[0] : inner;
    const setsPart = done?.kind === "assignment" && /^(member|index)$/.test(done.parts[0]?.kind ?? "");
    const isCall = done?.kind === "call" && !/^super\b/.test(done.text);
    return isCall || setsPart ? [dropStatement(node, language)] : [];
  }
  // A copy that is not made.
  const spread = node.kind === "collection" && node.parts.length === 1 && inner?.type === "spread_element";
  if (spread) return [{ node, kind: "dropped_call", replacement: `(${inner.parts[0]?.text})` }];
  if (node.kind !== "call") return [];

  const name = nameOf(node) ?? "";
  const [callee, receiver, twin] = [node.child("function"), receiverOf(node), TWINS.get(name)];
  const kept = receiver && !LIBRARY.test(receiver.text) ? receiver : argumentsOf(node)[0];
  const edits: Edit[] = [];
  if (twin && callee) {
    edits.push({
      node: callee.kind === "member" ? (callee.parts.at(-1) ?? callee) : callee,
      kind: "operator",
      replacement: twin,
    });
  }
  if (kept && ADJUSTS.test(name) && node.parent?.kind !== "statement") {
    const replacement = kept === receiver ? kept.text : `(${kept.text})`;
    edits.push({ node, kind: "dropped_call", replacement, description: `the call of ${quoted(name)} is dropped` });
  }
  return edits;
};
