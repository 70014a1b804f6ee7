// What a language's folder must say so that mutants can be planted in it, and compiled in behind a switch.
import type { SyntaxNode } from "./node.js";
import { quoted } from "./quoting.js";

export type MutantKind =
  "return_value" | "condition" | "operator" | "boundary" | "constant" | "dropped_call" | "dropped_part";

/** One wrong text for a node. */
export interface Edit {
  node: SyntaxNode;
  kind: MutantKind;
  replacement: string;
  /** Default: the node's text, and what it becomes. */
  description?: string;
  /** Set where the edit passes the node's value through a function: that function's text. */
  change?: string;
  /** Where the replaced text ends, if it takes a comma along. */
  end?: number;
}

/** The text of a site with one mutant in it. */
export interface Alternative {
  id: number;
  text: string;
}

/** Text, in which each alternative stays apart, so that a compiler's error can be traced to its mutant. */
export type Pieces = (string | Alternative)[];

/**
 * What goes around a node so that one of its alternatives can run in its place. Their ids follow each other. The call
 * `on(first, count)` marks the site as reached, and gives the place of the one that is on, from 1, or else 0.
 */
export type Form = (
  node: SyntaxNode,
  alternatives: Alternative[],
) => {
  before: Pieces;
  after?: Pieces;
  /** `before` follows the node's opening brace. */
  isInside?: boolean;
};

export interface Site {
  node: SyntaxNode;
  form: Form;
}

export interface Insertion {
  at: number;
  text: string;
}

/** The way from a value to one of its parts, by index, key or attribute. */
export type Step = ["index", number] | ["key" | "attribute", string];

export type Simple = string | number | boolean | null;

export type Alteration =
  | "flip"
  | "add_one"
  | "add_fraction"
  | "append"
  | "change_first"
  | "change_middle"
  | "reverse"
  | "drop_last"
  | "repeat_last"
  | "fill"
  | "lose";

export interface Mutation {
  /** Whether nothing at or below this node can be worth a mutant, besides imports, types and logging. */
  isInert(node: SyntaxNode): boolean;
  /** The condition that a node tests, if it can be forced. */
  conditionAt(node: SyntaxNode): SyntaxNode | undefined;
  forced(condition: SyntaxNode, value: boolean): string;
  /** Whether a statement is there for its effect, so that the code still builds without it. */
  isDroppable(statement: SyntaxNode): boolean;
  dropped(statement: SyntaxNode): string;
  /** A statement that fails whenever it is reached. */
  failing: string;
  /** The operators of a node that can be swapped. */
  operatorsOf(node: SyntaxNode): SyntaxNode[];
  /** Swaps that other languages lack. */
  opposites?: Record<string, string>;
  /** The mutants at a node that take knowledge of the language: changed results, dropped parts, vaguer errors. */
  editsAt(node: SyntaxNode): Edit[];
  /** For a language whose values tell their own type: the text of a function that alters one part of a value. */
  alter?(path: Step[], alteration: Alteration): string;
  /** Such a function, made to act only where each expression has its value. No expression stands for the value itself. */
  narrowed?(change: string, conditions: [expression: string | undefined, value: Simple][]): string;
  /** An expression passed through such a function. */
  altered?(change: string, expression: SyntaxNode): string;

  /** The top of a file runs like a function's body, as a component's does each time that it is used. */
  isRootCalled?: boolean;
  /** Where an edit can be switched. Undefined if only a plain edit will do. */
  siteOf(edit: Edit): Site | undefined;
  /** Calls `on(id, 0)` as a function is entered or, for the root, as the file is loaded. */
  probe(node: SyntaxNode, id: number): Insertion[];
  /** What a file needs so that it can call `on`, and so that no checker objects to it. */
  support(root: SyntaxNode): { insertions: Insertion[]; besides?: Record<string, string> };
  /** Keeps a checker from refusing a file that holds one plain mutant. */
  lenient?(text: string): string;
}

/** A table of hundreds would otherwise take all the time. */
const MOST_PARTS = 8;

/** Takes each of the first and last parts out of a list, with its comma. */
export function droppedParts(parts: SyntaxNode[]): Edit[] {
  const chosen = parts.length > MOST_PARTS ? [...parts.slice(0, MOST_PARTS - 2), ...parts.slice(-2)] : parts;
  return chosen.map((node) => {
    const next = node.parent?.children[node.parent.children.indexOf(node) + 1];
    const end = next?.type === "," ? next.end : node.end;
    return { node, end, kind: "dropped_part", replacement: "", description: `${quoted(node.text)} is left out` };
  });
}

export function changedResult(node: SyntaxNode, replacement: string, how = "another value is returned"): Edit {
  return { node, kind: "return_value", replacement, description: `${how} in place of ${quoted(node.text)}` };
}

/** `first, count`, as `on` takes them. */
export const rangeOf = (alternatives: Alternative[]) => `${alternatives[0]?.id}, ${alternatives.length}`;

/** The parameters of the function around a node that are plain names. A switch that changes a value is given theirs. */
export function givenAt(node: SyntaxNode): string[] {
  const func = node.enclosing("function");
  const declared = func?.child("parameters")?.parts ?? [func?.child("parameter") ?? []].flat();
  return declared
    .map(
      (each) =>
        each.child("pattern") ??
        each.child("left") ??
        each.child("name") ??
        (each.child("type") && each.parts[0]) ??
        each,
    )
    .flatMap(({ type, text }) => (type === "identifier" ? text : []));
}
