import { conditionOf, consequenceOf, type SourceFile, type SyntaxNode } from "@counterfoil/syntax";
import { applyMutant, type Mutant } from "./mutant.js";

const STOPS: Record<string, string> = {
  javascript: 'throw new Error("reached");',
  typescript: 'if (Date.now()) throw new Error("reached");',
  go: 'if true { panic("reached") };',
  rust: 'if true { panic!("reached") }',
  // `except Exception` does not stop this one.
  python: 'raise BaseException("reached")',
};

type Insertion = Pick<Mutant, "start" | "end" | "replacement">;

const insert = (at: number, replacement: string): Insertion => ({ start: at, end: at, replacement });
const stopIn = ({ language }: SourceFile, word: string) => STOPS[language]?.replace("reached", word) ?? "";

function stopFirstIn(source: SourceFile, block: SyntaxNode, stop: string): Insertion {
  if (source.language !== "python") return insert(block.start + 1, stop);
  const start = block.parts[0]?.start ?? block.start;
  const indent = source.text.slice(source.text.lastIndexOf("\n", start) + 1, start);
  return insert(start, stop + (indent.trim() === "" ? `\n${indent}` : "; "));
}

const hasBlock = (node: SyntaxNode) =>
  (node.kind === "function" || node.kind === "loop") && node.child("body")?.kind === "block";

/**
 * An edit that fails with `word` as soon as a function or a loop is entered. For other code it fails as the file loads.
 * Undefined in a language whose files run nothing as they load.
 */
export function tripwireFor(source: SourceFile, node: SyntaxNode, word = "reached"): Insertion | undefined {
  const { language, root } = source;
  const stop = stopIn(source, word);
  const body = node.child("body");
  if (body && hasBlock(node)) return stopFirstIn(source, body, stop);
  if (body && node.type === "arrow_function")
    return { start: body.start, end: body.end, replacement: `{ ${stop} return ${body.text}; }` };
  const top = root.parts.find((part) => part.contains(node));
  return top && language !== "go" && language !== "rust" ? insert(top.start, `${stop}\n`) : undefined;
}

/** Code that runs only if an `if` or a `switch` chooses it. */
export interface Branch {
  node: SyntaxNode;
  condition: SyntaxNode | undefined;
  /** Insertions that fail with `word` as soon as the branch is taken. Those of several branches can be combined. */
  tripwire(word: string): Insertion[];
}

/** The branches at or below a node, outer ones first. */
export function branchesIn(source: SourceFile, top: SyntaxNode): Branch[] {
  return top.walk().flatMap((node) => {
    const wire = wireOf(source, node);
    const condition = node.role === "consequence" && node.parent ? conditionOf(node.parent) : undefined;
    return wire ? { node, condition, tripwire: (word) => wire(stopIn(source, word)) } : [];
  });
}

function wireOf(source: SourceFile, node: SyntaxNode): ((stop: string) => Insertion[]) | undefined {
  const { kind, role, parent } = node;
  if (kind === "case") {
    const [first] = consequenceOf(node);
    if (!first) return undefined;
    const block = first.parent;
    if (block?.kind === "block") return (stop) => [stopFirstIn(source, block, stop)];
    if (source.language !== "rust") return (stop) => [insert(first.start, `${stop} `)];
    return (stop) => [insert(first.start, `${stop} else { `), insert(first.end, " }")];
  }
  const isChosen = parent?.type === "else_clause" || (parent?.kind === "branch" && role !== "condition");
  if (isChosen && kind === "block") return (stop) => [stopFirstIn(source, node, stop)];
  // JavaScript lets a single statement stand without braces.
  if (role === "consequence" && parent?.type === "if_statement")
    return (stop) => [insert(node.start, `{ ${stop} `), insert(node.end, " }")];
  return undefined;
}

/** The file's text with a function that fails as soon as it is called, to show which tests reach it. */
export function withTripwire(source: SourceFile, func: SyntaxNode): string | undefined {
  const edit = hasBlock(func) ? tripwireFor(source, func) : undefined;
  return edit && applyMutant(source.text, edit);
}
