// Test code that is no test: imports, helpers, fixtures and tables.
import { groupBy } from "@counterfoil/core/internal";
import {
  languageAt,
  nameOf,
  namesIn,
  type SourceFile,
  type SyntaxNode,
  signatureOf,
} from "@counterfoil/syntax/internal";
import { type ChangedFile, surplus } from "../reading/change.js";
import type { Definition } from "./edited-test.js";

export const isImport = (node: SyntaxNode) =>
  node.kind === "import" || node.type === "package_clause" || languageAt(node).imports.isImport(node);

/** Each name that an import binds, with the last word of its module. A module that is only loaded has no name. */
function originsIn(node: SyntaxNode): string[] {
  if (languageAt(node).imports.sharesFolder) return [];
  const from = node.child("module_name") ?? node.all("string")[0] ?? node.parts[0]?.child("scope");
  const module = from?.text.replace(/["'`]/g, "").replace(/^.*\/(?=[^/]*\/)|\.\.?\//g, "") ?? "";
  const names = node.all("identifier").filter((name) => !from?.contains(name));
  return (names.length > 0 ? names.map(({ text }) => text) : [""]).map((name) => `${name} ${module}`);
}

export function supportOf(source: SourceFile | undefined, isTestFile: boolean): SyntaxNode[] {
  const known = source ? (supports.get(source) ?? findSupport(source, isTestFile)) : [];
  if (source) supports.set(source, known);
  return known;
}

/** A file may have hundreds of tests, and each asks. */
const supports = new WeakMap<SourceFile, SyntaxNode[]>();

function findSupport(source: SourceFile, isTestFile: boolean): SyntaxNode[] {
  const tests = source.tests.flatMap(({ nodes }) => nodes);
  const holdsTest = (node: SyntaxNode) => tests.some((test) => node.contains(test));
  const isStatement = (node: SyntaxNode) =>
    node.parent === source.root ||
    /^(block|declaration_list|statement_block|class_body)$/.test(node.parent?.type ?? "") ||
    // A class's base and annotations bring hooks of their own.
    (node.parent?.kind === "class" && (node.role === "superclass" || node.parts[0]?.kind === "annotation"));
  const loopHeads = tests.flatMap((test) => test.enclosing("loop")?.child("right") ?? []);
  const statements = source.root
    .walk((node) => holdsTest(node) && !tests.includes(node))
    .filter((node) => node.named && isStatement(node) && !holdsTest(node) && (isTestFile || source.isTestOnly(node)));
  return [...statements, ...new Set(loopHeads)];
}

/** A call, or an assignment to a part of something. */
const ACTS_AT_ONCE = /^[\w.]+\(|^\w+\.[\w.]+ =/;

/** The name that a statement defines, if it does nothing until that name is used. */
export function freshName(statement: SyntaxNode): string | undefined {
  const defined = statement.walk().find(({ kind }) => kind === "function" || kind === "assignment" || kind === "class");
  const head = statement.text.slice(0, 200);
  if (!defined || ACTS_AT_ONCE.test(head) || languageAt(statement).runsUnasked?.test(head)) return undefined;
  return languageAt(defined).shapes.ownerOf(defined) ?? nameOf(defined);
}

/** The statements outside the tests whose edit could change what an old test does. New imports and helpers under new names cannot. */
export function editedSupport({ old, now, isTest }: ChangedFile): SyntaxNode[] {
  const [before, after] = [supportOf(old, isTest), supportOf(now, isTest)];
  const [gone, come] = [surplus(before, after, signatureOf), surplus(after, before, signatureOf)];
  const used = now ? namesIn(...now.root.parts.filter((node) => !isImport(node))) : new Set<string>();
  const origins = new Set(after.filter(isImport).flatMap(originsIn));
  // An import may go, or be regrouped, if all that is still used comes from where it did.
  const isWidened = (node: SyntaxNode) =>
    isImport(node) &&
    originsIn(node).every(
      (origin) => origins.has(origin) || (origin[0] !== " " && !used.has(origin.split(" ")[0] ?? "")),
    );
  const known = old ? namesIn(old.root) : new Set<string>();
  const isFresh = (node: SyntaxNode) => {
    const name = freshName(node);
    return (
      isImport(node) ||
      node.kind === "annotation" ||
      node.parent?.kind === "loop" ||
      (name !== undefined && !known.has(name))
    );
  };
  return [...gone.filter((node) => !isWidened(node)), ...come.filter((node) => !isFresh(node))];
}

const namesOf = ({ nodes, uses = [] }: Definition) => new Set([...namesIn(...nodes), ...uses]);

/** The helpers in its file that a test names, itself or through others, and code there that runs by itself. */
export function helpersOf(
  source: SourceFile,
  test: Definition,
  isTestFile: boolean,
  names = namesOf(test),
): Set<SyntaxNode> {
  const support = supportOf(source, isTestFile).filter((each) => !isImport(each));
  const byName = groupBy(support, freshName);
  // A hook in another group is none of this test's.
  const isNear = (node: SyntaxNode) =>
    !test.nodes[0] || !source.tests.includes(test) || node.parent?.contains(test.nodes[0]);
  // Nor is what another group declares for itself, under whatever name.
  const isInScope = (node: SyntaxNode) => node.kind === "statement" || !node.enclosing("function") || isNear(node);
  const helpers = new Set(byName.get(undefined)?.filter(isNear));
  for (const inner of namesIn(...helpers)) names.add(inner);
  for (const name of names) {
    for (const node of byName.get(name)?.filter(isInScope) ?? []) {
      helpers.add(node);
      for (const inner of namesIn(node)) names.add(inner);
    }
  }
  return helpers;
}

/** What a test depends on in its file: those helpers, and the imports that they and the test name. */
export function contextOf(source: SourceFile, test: Definition, isTestFile: boolean): string {
  const names = namesOf(test);
  const helpers = helpersOf(source, test, isTestFile, names);
  const support = supportOf(source, isTestFile);
  const origins = support
    .filter(isImport)
    .flatMap(originsIn)
    .filter((origin) => origin[0] === " " || names.has(origin.split(" ")[0] ?? ""));
  return JSON.stringify([[...helpers].map(signatureOf).sort(), origins.sort()]);
}
