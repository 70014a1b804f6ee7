import { readFile } from "node:fs/promises";
import type { Parser, Tree } from "web-tree-sitter";
import type { Language } from "./language.js";
import { type Kind, type Parsed, SyntaxNode } from "./node.js";

/** Longer text is generated, and parsing it would take seconds. */
const MAX_LENGTH = 2_000_000;
/** Deeper trees would overflow the stack of whatever reads them recursively. */
const MAX_DEPTH = 1000;

const wasm = (name: string) => readFile(new URL(`../assets/generated/grammars/${name}.wasm`, import.meta.url));

async function loadRuntime() {
  const [runtime, wasmBinary] = await Promise.all([import("web-tree-sitter"), wasm("web-tree-sitter")]);
  await runtime.Parser.init({ wasmBinary, locateFile: (name: string) => name });
  return runtime;
}

let runtime: ReturnType<typeof loadRuntime> | undefined;
let lastLoad: Promise<unknown> = Promise.resolve();
const parsers = new Map<string, Promise<Parser>>();

async function loadParser(grammar: string): Promise<Parser> {
  runtime ??= loadRuntime();
  const { Language: Grammar, Parser } = await runtime;
  return new Parser().setLanguage(await Grammar.load(await wasm(`tree-sitter-${grammar}`)));
}

function parserFor(grammar: string): Promise<Parser> {
  // Grammars are linked into one runtime, which can take only one at a time.
  const parser = parsers.get(grammar) ?? lastLoad.then(() => loadParser(grammar));
  parsers.set(grammar, parser);
  lastLoad = Promise.allSettled([lastLoad, parser]).then(() => undefined);
  return parser;
}

function copyOut(tree: Tree, text: string, language: Language | undefined): Parsed | undefined {
  const source = { text, language };
  const kindOf = new Map(
    Object.entries(language?.kinds ?? {}).flatMap(([kind, types]) =>
      types.split(/\s+/).map((type) => [type, kind as Kind]),
    ),
  );
  const cursor = tree.walk();
  const comments: SyntaxNode[] = [];
  // Each question to the cursor crosses into WebAssembly, so as few are asked as can be.
  const types = new Map<number, { type: string; isNamed: boolean }>();
  const lines = new Uint32Array(text.length + 1);
  for (let at = 0, line = 1; at <= text.length; line += Number(text[at++] === "\n")) lines[at] = line;
  const current = (parent?: SyntaxNode, { nodeTypeId, startIndex: start, endIndex: end } = cursor) => {
    const known = types.get(nodeTypeId) ?? { type: cursor.nodeType, isNamed: cursor.nodeIsNamed };
    types.set(nodeTypeId, known);
    const { type, isNamed } = known;
    const [kind, role] = [isNamed ? kindOf.get(type) : undefined, cursor.currentFieldName ?? undefined];
    return new SyntaxNode(source, type, isNamed, kind, role, start, end, lines[start] ?? 1, lines[end] ?? 1, parent);
  };
  const copyChildren = (parent: SyntaxNode, depth: number): boolean => {
    if (!cursor.gotoFirstChild()) return true;
    if (depth > MAX_DEPTH) return false;
    do {
      const node = current(parent);
      if (node.named && node.type.endsWith("comment")) comments.push(node);
      else if (!language?.layout.ignored.includes(node.type)) {
        parent.children.push(node);
        if (!copyChildren(node, depth + 1)) return false;
      }
    } while (cursor.gotoNextSibling());
    return cursor.gotoParent();
  };
  try {
    const root = current();
    if (!copyChildren(root, 0)) return undefined;
    for (const { start, end } of language?.markup?.(text) ?? []) {
      const [line, endLine] = [lines[start] ?? 1, lines[end] ?? 1];
      root.children.push(
        new SyntaxNode(source, "markup", false, undefined, undefined, start, end, line, endLine, root),
      );
    }
    return { root, comments, hasErrors: tree.rootNode.hasError };
  } finally {
    cursor.delete();
  }
}

/** Undefined for text past the limits of length and depth. The parser sees `standIn`, whose offsets are the text's. */
export async function parseWith(
  grammar: string,
  text: string,
  { language, standIn = text }: { language?: Language; standIn?: string } = {},
): Promise<Parsed | undefined> {
  if (text.length > MAX_LENGTH) return undefined;
  const tree = (await parserFor(grammar)).parse(standIn);
  if (!tree) return undefined;
  try {
    return copyOut(tree, text, language);
  } finally {
    tree.delete();
  }
}
