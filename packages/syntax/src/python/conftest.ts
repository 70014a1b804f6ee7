// A conftest.py holds both settings of the runner and plain helpers of the tests. The helpers are judged as test code.
import { basename } from "node:path/posix";
import type { Parsed, SyntaxNode } from "../node.js";
import { nameOf, namesIn } from "../shapes.js";
import { signatureOf } from "../tokens.js";

/** Hooks, settings and fixtures that pytest applies without a test asking for them. */
const APPLIES_BY_ITSELF = /\b(pytest_\w+|collect_ignore\w*|hookimpl|autouse)\b|import \*/;

const isImport = ({ kind }: SyntaxNode) => kind === "import";

/** The names that a statement binds, if that is all that it does. */
function boundBy(statement: SyntaxNode): string[] | undefined {
  if (isImport(statement)) return [...namesIn(statement)];
  const core = statement.child("definition") ?? (statement.kind === "statement" ? statement.parts[0] : statement);
  const isPlainAssignment = core?.kind === "assignment" && core.child("left")?.kind === "identifier";
  if (core?.kind === "string") return [];
  return core && (core.kind === "function" || core.kind === "class" || isPlainAssignment)
    ? [nameOf(core) ?? ""]
    : undefined;
}

/** The statements that act on the whole run, and everything in the file that they use. */
function settingsIn(source: Parsed | undefined, used: Set<string>): string {
  const statements = source?.root.parts ?? [];
  // An import that neither version of the file uses is there for its effect, or for a fixture that we cannot see.
  const isUnusedImport = (node: SyntaxNode) =>
    isImport(node) &&
    node.parts.some(
      ({ role, text }) => role === "name" && !used.has(text.split(/ as |\./).at(text.includes(" as ") ? -1 : 0) ?? ""),
    );
  const settings = new Set(
    statements.filter((node) => APPLIES_BY_ITSELF.test(node.text) || !boundBy(node) || isUnusedImport(node)),
  );
  for (const setting of settings) {
    const names = namesIn(setting);
    for (const node of isImport(setting) ? [] : statements)
      if (boundBy(node)?.some((name) => names.has(name))) settings.add(node);
  }
  return JSON.stringify(statements.filter((node) => settings.has(node)).map(signatureOf));
}

export function differsOnlyInHelpers(path: string, old: Parsed | undefined, now: Parsed | undefined): boolean {
  if (basename(path) !== "conftest.py") return false;
  const used = namesIn(...[old, now].flatMap((source) => source?.root.parts.filter((node) => !isImport(node)) ?? []));
  return settingsIn(old, used) === settingsIn(now, used);
}
