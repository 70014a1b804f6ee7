import type { Kinds, SyntaxNode } from "./node.js";
import type { Parsed } from "./parser.js";

/** A test, as a language's folder finds it. */
export interface TestSite {
  node: SyntaxNode;
  names: string[];
  titlePattern?: RegExp;
  /** The node that holds the title, which is left out of an enclosing test's fingerprint. */
  title?: SyntaxNode;
  /** What makes it this test and no other. */
  substance: (SyntaxNode | string)[];
  skipped: boolean;
}

export interface Language {
  name: string;
  /** The grammars for each file extension. A later one is used for text that only it can parse well. */
  grammars: Record<string, string[]>;
  kinds: Kinds;
  /** Text of the same length in which the parser can see more. */
  standIn?(text: string): string;
  /** The stretches of a source file that only tests use. */
  testOnly?(file: Parsed, text: string): { start: number; end: number }[];
  tests(file: Parsed): TestSite[];
  /** For a language that keeps tests inside source files. */
  graft?(code: Parsed, testsFrom: Parsed, texts: { code: string; testsFrom: string }): string;
}
