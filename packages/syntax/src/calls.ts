// What a language's folder must say so that the calls of a function can be recorded, and made again with other arguments.
import type { Insertion } from "./mutation.js";
import type { SyntaxNode } from "./node.js";

export interface Calls {
  /** Hands each call of a function to the runtime, under this id. Empty if that cannot be done. */
  watch(func: SyntaxNode, id: number): Insertion[];
  /** Tells the runtime that a block has been entered. */
  point(block: SyntaxNode, id: number): Insertion[];
  /** What a file needs so that it can do both. */
  support(root: SyntaxNode): Insertion[];
  /** Whether code in other files is meant to call it. */
  isPublic(func: SyntaxNode): boolean;
  /** The parameters that a call may leave out, each by its name or its place, with its default or else itself. */
  defaultsOf(func: SyntaxNode): [key: string | number, value: SyntaxNode][];
  /** The key under which a method gets its object or class. Undefined for a plain function. */
  selfOf(func: SyntaxNode): string | number | undefined;
  /** How a function is used, if not by a call of its name. */
  roleOf(func: SyntaxNode): "constructor" | "property" | "static" | undefined;
}
