import {
  argumentsOf,
  literalOf,
  nameOf,
  type SourceFile,
  type SyntaxNode,
  signatureOf,
} from "@counterfoil/syntax/internal";
import { patternOf } from "./answers.js";
import type { Sample } from "./samples.js";

/** A call that replaces one word with another. */
export interface Rewrite {
  key: string;
  node: SyntaxNode;
  from: string | RegExp;
  to: string;
}

const WORD = /[\p{L}\d].?[\p{L}\d]/u;

export function rewritesIn(source: SourceFile): Rewrite[] {
  return source.root.all("call").flatMap((call) => {
    if (!/^(replace(_?all|n)?|sub)$/i.test(nameOf(call) ?? "") || source.isTestOnly(call)) return [];
    const given = argumentsOf(call).filter(({ kind }) => kind === "string" || kind === "regex");
    const [from, to] = given.map((node) => patternOf(node) ?? literalOf(node));
    if (typeof to !== "string" || (typeof from !== "string" && !(from instanceof RegExp))) return [];
    const spelt = typeof from === "string" ? from : from.source.replace(/\\\w|\[.*?\]|\{.*?\}/g, "  ");
    const node = call.child("arguments") ?? call;
    return WORD.test(spelt) && WORD.test(to) && to.length > 2 ? { key: signatureOf(node), node, from, to } : [];
  });
}

/** An earlier test whose input holds the one word, and whose expected text holds the other. */
export function testRewrittenFor({ from, to }: Rewrite, samples: Sample[]): Sample | undefined {
  const holdsWord = (text: string) =>
    from instanceof RegExp ? from.test(text) : text.toLowerCase().includes(from.toLowerCase());
  // Entities and escapes have a fixed list of spellings.
  if (/^[&%\\]/.test(typeof from === "string" ? from : from.source) || /^[&%\\]/.test(to)) return undefined;
  // A proper name of several words is somebody's data, whatever it is replaced with.
  const isName = typeof from === "string" && /\p{Lu}\p{Ll}{2,},? \p{Lu}\p{Ll}{2,}/u.test(from);
  return samples.find(({ values, isOld, title }) => {
    const texts = values.filter((value): value is string => typeof value === "string" && !title.endsWith(value));
    return (
      isOld &&
      texts.some(
        (input) =>
          holdsWord(input) &&
          texts.some((other) => other !== input && (other.includes(to) || (isName && from.includes(other)))),
      )
    );
  });
}
