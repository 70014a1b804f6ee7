import { decodeText, type Finding } from "@counterfoil/core/internal";
import { functionAround, nameOf, type SyntaxNode } from "@counterfoil/syntax/internal";
import type { Source } from "@counterfoil/trial";
import type { CommitTask } from "../model.js";
import { type AddedCode, addedCode } from "./added-code.js";

const WORDS = /[\p{L}\p{N}_$]+/gu;
/** The language calls these by itself. */
const PROTOCOL = /^(__\w+__|constructor|default|exports)$/;

const nodesOf = ({ file, lines }: AddedCode) => file.root.walk(() => true).filter(({ line }) => lines.has(line));
const isName = ({ type, children }: SyntaxNode) => children.length === 0 && /identifier(_pattern)?$/.test(type);
const isKeyword = ({ parent, role }: SyntaxNode) => parent?.type === "keyword_argument" && role === "name";
const isMember = ({ parent }: SyntaxNode, name: string) =>
  parent?.kind === "member" && parent.text.endsWith(name) && parent.text !== name;

/** Names that the fix brings and the hidden tests use, which neither the prompt nor the base has. */
export async function untoldNames(
  source: Source,
  task: CommitTask,
  { base, baseline, fixed }: Record<"base" | "baseline" | "fixed", string>,
): Promise<Finding[]> {
  const tests = await addedCode(source, baseline, task.hiddenTests);
  if (tests.length === 0) return [];
  const brought = (await addedCode(source, fixed, task.fix)).flatMap(nodesOf);
  const defined = new Set(brought.flatMap((node) => definedBy(node, false)));
  const parameters = new Set(brought.filter(isParameter).map(({ text }) => text));
  const told = new Set(decodeText(task.prompt).match(WORDS));

  const uses = new Map<string, { path: string; line: number }>();
  for (const code of tests) {
    const own = new Set(code.file.root.walk(() => true).flatMap((node) => definedBy(node, true)));
    for (const node of nodesOf(code).filter(isName)) {
      const name = node.text;
      const isNeeded = isKeyword(node)
        ? parameters.has(name) || defined.has(name)
        : defined.has(name) && (!own.has(name) || isMember(node, name));
      if (isNeeded && !told.has(name) && !PROTOCOL.test(name) && !uses.has(name))
        uses.set(name, { path: code.file.path, line: node.line });
    }
  }
  if (uses.size === 0) return [];
  const known = new Set(
    (await source.linesWith(base, [...uses.keys()])).flatMap(({ text }) => text.match(WORDS) ?? []),
  );
  return [...uses]
    .filter(([name]) => !known.has(name))
    .map(([name, place]) => {
      const message = `the hidden tests need the new name ${name}, which the prompt never gives, so they reject a correct fix that names it otherwise`;
      return { code: "name_not_in_prompt", severity: "warning", message, ...place };
    });
}

function definedBy(node: SyntaxNode, withLocals: boolean): string[] {
  const isDeclared = /^(field_declaration|enum_variant|type_spec|const_spec|var_spec)$/.test(node.type);
  if (!isDeclared && node.kind !== "function" && node.kind !== "class" && node.kind !== "assignment") return [];
  const name = (isDeclared ? node.child("name")?.text : nameOf(node))?.match(WORDS)?.at(-1);
  const isLocal = node.parent && functionAround(node.parent) && !/^(self|this)\./.test(node.text);
  const isImport = node.kind === "assignment" && /\b(require|import)\(/.test(node.text);
  return name && !isImport && (withLocals || !isLocal) ? [name] : [];
}

function isParameter(node: SyntaxNode): boolean {
  return isName(node) && node.role !== "value" && /parameters?$/.test(node.parent?.type ?? "");
}
