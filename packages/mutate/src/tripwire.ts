import type { SourceFile, SyntaxNode } from "@counterfoil/syntax";
import { applyMutant, type Mutant } from "./mutant.js";

const STOPS: Record<string, string> = {
  javascript: 'throw new Error("reached");',
  typescript: 'if (Date.now()) throw new Error("reached");',
  go: 'if true { panic("reached") };',
  rust: 'if true { panic!("reached") }',
  // `except Exception` does not stop this one.
  python: 'raise BaseException("reached")',
};

const hasBlock = (node: SyntaxNode) =>
  (node.kind === "function" || node.kind === "loop") && node.child("body")?.kind === "block";

/**
 * An edit that fails with `word` as soon as a function or a loop is entered. For other code it fails as the file loads.
 * Undefined in a language whose files run nothing as they load.
 */
export function tripwireFor(
  { text, language, root }: SourceFile,
  node: SyntaxNode,
  word = "reached",
): Pick<Mutant, "start" | "end" | "replacement"> | undefined {
  const stop = STOPS[language]?.replace("reached", word) ?? "";
  const insert = (at: number, replacement: string) => ({ start: at, end: at, replacement });
  const body = node.child("body");
  if (body && node.type === "arrow_function" && !hasBlock(node))
    return { start: body.start, end: body.end, replacement: `{ ${stop} return ${body.text}; }` };
  if (!body || !hasBlock(node)) {
    const top = root.parts.find((part) => part.contains(node));
    return top && language !== "go" && language !== "rust" ? insert(top.start, `${stop}\n`) : undefined;
  }
  if (language !== "python") return insert(body.start + 1, stop);
  const start = body.parts[0]?.start ?? body.start;
  const indent = text.slice(text.lastIndexOf("\n", start) + 1, start);
  return insert(start, stop + (indent.trim() === "" ? `\n${indent}` : "; "));
}

/** The file's text with a function that fails as soon as it is called, to show which tests reach it. */
export function withTripwire(source: SourceFile, func: SyntaxNode): string | undefined {
  const edit = hasBlock(func) ? tripwireFor(source, func) : undefined;
  return edit && applyMutant(source.text, edit);
}
