import type { SourceFile, SyntaxNode } from "@counterfoil/syntax";

export type MutantKind = "return_value" | "condition" | "operator" | "boundary" | "constant" | "dropped_call";

/** One small wrong edit of one file. */
export interface Mutant {
  path: string;
  /** From 1. */
  line: number;
  kind: MutantKind;
  /** For people, such as "`<` becomes `<=`". */
  description: string;
  /** The function that holds it, or else the constant. */
  subject: string | undefined;
  /** `replacement` takes the place of the text between these offsets. */
  start: number;
  end: number;
  replacement: string;
}

export interface Edit {
  node: SyntaxNode;
  kind: MutantKind;
  replacement: string;
  /** Default: the node's text, and what it becomes. */
  description?: string;
}

/** The mutants that one kind of edit can plant at a node. */
export type Planter = (node: SyntaxNode, file: SourceFile) => Edit[];

const LONGEST_QUOTE = 60;

export function quoted(code: string): string {
  const line = code.replace(/\s+/g, " ");
  return `\`${line.length > LONGEST_QUOTE ? `${line.slice(0, LONGEST_QUOTE - 1).toWellFormed()}…` : line}\``;
}

/** The text of the mutant's file, with the mutant in it. */
export function applyMutant(
  text: string,
  { start, end, replacement }: Pick<Mutant, "start" | "end" | "replacement">,
): string {
  return text.slice(0, start) + replacement + text.slice(end);
}

/** Each file's text, by its path, with all of its edits in it. The edits must not overlap. */
export function applyEdits(
  edits: readonly (Pick<Mutant, "start" | "end" | "replacement"> & { unit: { source: SourceFile } })[],
): Record<string, string> {
  const texts = new Map<string, string>();
  for (const edit of edits.toSorted((a, b) => b.start - a.start)) {
    const { path, text } = edit.unit.source;
    texts.set(path, applyMutant(texts.get(path) ?? text, edit));
  }
  return Object.fromEntries(texts);
}
