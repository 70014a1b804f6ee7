import type { SourceFile, SyntaxNode } from "@counterfoil/syntax";

const STOPS: Record<string, string> = {
  javascript: 'throw new Error("reached");',
  typescript: 'if (Date.now()) throw new Error("reached");',
  go: 'if true { panic("reached") };',
  rust: 'if true { panic!("reached") }',
};

/** The file's text with a function that fails as soon as it is called, to show which tests reach it. */
export function withTripwire({ text, language }: SourceFile, func: SyntaxNode): string | undefined {
  const body = func.child("body");
  if (body?.kind !== "block") return undefined;
  const insert = (at: number, code: string) => text.slice(0, at) + code + text.slice(at);
  if (language !== "python") return insert(body.start + 1, STOPS[language] ?? "");
  const start = body.parts[0]?.start ?? body.start;
  const indent = text.slice(text.lastIndexOf("\n", start) + 1, start);
  // `except Exception` does not stop this one.
  return insert(start, `raise BaseException("reached")${indent.trim() === "" ? `\n${indent}` : "; "}`);
}
