import type { SourceFile, SyntaxNode } from "@counterfoil/syntax";

export type FaultKind = "return_value" | "condition" | "operator" | "boundary" | "constant" | "dropped_call";

/** One small wrong edit of one file. */
export interface Fault {
  path: string;
  /** From 1. */
  line: number;
  kind: FaultKind;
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
  kind: FaultKind;
  replacement: string;
  /** Default: the node's text, and what it becomes. */
  description?: string;
}

/** The faults that one kind of edit can plant at a node. */
export type Planter = (node: SyntaxNode, file: SourceFile) => Edit[];

const LONGEST_QUOTE = 60;

export function quoted(code: string): string {
  const line = code.replace(/\s+/g, " ");
  return `\`${line.length > LONGEST_QUOTE ? `${line.slice(0, LONGEST_QUOTE - 1).toWellFormed()}…` : line}\``;
}

/** The text of the fault's file, with the fault in it. */
export function applyFault(text: string, { start, end, replacement }: Fault): string {
  return text.slice(0, start) + replacement + text.slice(end);
}
