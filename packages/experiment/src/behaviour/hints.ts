// What the changed code suggests for inputs: its literals, its patterns and the options that it reads.
import type { Value } from "@counterfoil/runners/internal";
import { literalOf, nameOf, namesIn, type SyntaxNode, stringPieces } from "@counterfoil/syntax/internal";
import type { Target } from "./targets.js";

export interface Hints {
  texts: string[];
  numbers: number[];
  patterns: string[];
  /** The names of the fields that the code reads. */
  fields: string[];
}

const LONGEST_WORD = 24;
/** The edits themselves count this many times as much as the code around them. */
const WEIGHT = 2;

function hintsIn(nodes: SyntaxNode[]): Hints {
  const all = nodes.flatMap((node) => node.walk(({ kind }) => kind !== "throw" && kind !== "type"));
  const strings = all.filter(({ kind, parent }) => kind === "string" && parent?.kind !== "statement");
  const texts = strings.flatMap(stringPieces).filter((piece) => typeof piece === "string");
  const expressions = all.flatMap((node) => (node.kind === "regex" && node.child("pattern")?.text) || []);
  const patterns = [...expressions, ...texts.filter((text) => /\\[dws.]|\[.+\]|\(.+\)|.[|*+]./s.test(text))];
  const numbers = all.map((node) => (node.kind === "number" || node.kind === "binary") && literalOf(node));
  const fields = all.flatMap((node) => (node.kind === "member" && node.parent?.kind !== "call" && nameOf(node)) || []);
  return {
    texts: [...new Set(texts.filter((text) => text && text.length <= LONGEST_WORD))],
    numbers: [...new Set(numbers.filter((value) => typeof value === "number"))],
    patterns: [...new Set(patterns)],
    fields: [...new Set(fields.filter((name) => name !== "length"))],
  };
}

/** `changed` are the functions that a call was seen to reach. */
export function hintsFor(isSecret: (text: string) => boolean, changed: Target[]): Hints {
  const versions = changed.flatMap((target) => [target, target.old ?? []].flat());
  const constants = versions.flatMap(({ file, node }) => {
    const used = namesIn(node);
    const outer = file.root.walk(({ kind }) => kind !== "function");
    return outer.filter((each) => each.kind === "assignment" && used.has(nameOf(each) ?? ""));
  });
  const [near, far] = [
    hintsIn(changed.flatMap(({ edits }) => edits)),
    hintsIn([...versions.map(({ node }) => node), ...constants]),
  ];
  const mixed = <T>(first: T[], rest: T[]) => [
    ...Array.from({ length: WEIGHT * Math.ceil(rest.length / (first.length || 1)) }, () => first).flat(),
    ...rest,
  ];
  return {
    texts: mixed(near.texts, far.texts).filter((text) => !isSecret(text)),
    numbers: mixed(near.numbers, far.numbers),
    patterns: mixed(near.patterns, far.patterns).filter((text) => !isSecret(text)),
    fields: mixed(near.fields, far.fields),
  };
}

/** The parameters that the old version lets a call leave out, with the defaults that tell their types, or else null. */
export function optionsOf({ old }: Target): [Value, Value][] {
  return (old?.calls.defaultsOf(old.node) ?? []).map(([key, written]) => {
    const value = written.text === "{}" ? { type: "dict" as const, entries: [] } : (literalOf(written) ?? null);
    return [key, written.type === "float" ? { type: "float", text: `${value}` } : value];
  });
}

/** The words of some functions' files. A key that is none of them is data, and not the name of a field. */
export const wordsAround = (targets: Target[]) =>
  new Set([...new Set(targets.map(({ file }) => file))].flatMap(({ text }) => text.match(/[\w$]{2,}/g) ?? []));
