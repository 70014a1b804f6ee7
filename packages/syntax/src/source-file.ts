import { languageFor, parseAs } from "./languages.js";
import type { Mutation } from "./mutation.js";
import type { Parsed, SyntaxNode } from "./node.js";
import { parseWith } from "./parser.js";
import { definitionsOf, type TestDefinition } from "./tests.js";
import { type Stretch, unparsedIn } from "./unparsed.js";

export interface SourceFile extends Parsed {
  path: string;
  text: string;
  language: string;
  /** How mutants are planted in that language. */
  mutation: Mutation;
  /** Each test with its nodes: its decorators or attributes, and itself. */
  tests: (TestDefinition & { nodes: SyntaxNode[]; uses?: string[] })[];
  /** The lines whose structure the parser lost. */
  unparsed: Stretch[];
  /** Whether a node is in a part that only tests use, such as Rust's `#[cfg(test)]` items. */
  isTestOnly(node: SyntaxNode): boolean;
}

/** Undefined for a language with no grammar, and for text over 2 million characters or 1,000 levels deep. */
export async function parseSource(path: string, text: string): Promise<SourceFile | undefined> {
  const language = languageFor(path);
  const parsed = language && (await parseAs(language, path, text, language.standIn(text)));
  if (!language || !parsed) return undefined;
  const spans = language.inlineTests?.spans(parsed, text) ?? [];
  const sites = language.tests(parsed);
  const tests = definitionsOf(sites).map((definition, at) => {
    const { node = parsed.root, substance = [], uses } = sites[at] ?? {};
    const outside = substance.filter((part): part is SyntaxNode => typeof part !== "string" && !node.contains(part));
    return { ...definition, nodes: [...outside, node], ...(uses && { uses }) };
  });
  const isTestOnly = (node: SyntaxNode) => spans.some(({ start, end }) => start <= node.start && node.start < end);
  const { name, mutation } = language;
  return { ...parsed, path, text, language: name, mutation, tests, isTestOnly, unparsed: unparsedIn(parsed, text) };
}

/** A shell script as a tree. Its nodes have no `kind` and no language, so read them by their `type`. */
export async function parseShell(text: string): Promise<SyntaxNode | undefined> {
  return (await parseWith("bash", text))?.root;
}
