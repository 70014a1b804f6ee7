import type { Edit, MutantKind, SourceFile, SyntaxNode } from "@counterfoil/syntax/internal";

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

/** The mutants that one kind of edit can plant at a node. `words` are those that a test has stopped naming. */
export type Planter = (node: SyntaxNode, file: SourceFile, words: ReadonlySet<string>) => Edit[];

/** The edit behind each planned mutant. It holds the file's whole tree, so a mutant that is stored does not. */
export const editOf = new WeakMap<Mutant, Edit>();

/** The text of the mutant's file, with the mutant in it. */
export function applyMutant(
  text: string,
  { start, end, replacement }: Pick<Mutant, "start" | "end" | "replacement">,
): string {
  return text.slice(0, start) + replacement + text.slice(end);
}

export const overlap = (one: Mutant, other: Mutant): boolean =>
  one.path === other.path && one.start < other.end && other.start < one.end;
