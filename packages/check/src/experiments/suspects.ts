import { basename, dirname } from "node:path/posix";
import { groupBy } from "@counterfoil/core";
import { languageAt, nameOf, parseSource, type SourceFile, type SyntaxNode, signatureOf } from "@counterfoil/syntax";
import type { TestResult } from "@counterfoil/trial";
import { type ChangedFile, type ChangeText, surplus } from "../reading/change.js";
import { namesIn } from "../reading/code.js";
import { type Definition, originsOf } from "./experiment.js";

/** An old test that the change may have weakened. */
export interface Suspect {
  /** The file that the test was in, as it was. */
  source: SourceFile;
  definition: Definition;
  /** The test's own text was edited or removed, and not only something that it uses. */
  direct: boolean;
  /** The changed file that casts the doubt. */
  cause: ChangedFile;
}

const isImport = (node: SyntaxNode) =>
  node.kind === "import" || node.type === "package_clause" || languageAt(node).imports.isImport(node);

/** Each name that an import binds, with the last word of its module. A module that is only loaded has no name. */
function originsIn(node: SyntaxNode): string[] {
  if (languageAt(node).imports.sharesFolder) return [];
  const from = node.child("module_name") ?? node.all("string")[0];
  const module = from?.text.replace(/["'`]/g, "").replace(/^.*\/(?=[^/]*\/)|\.\.?\//g, "") ?? "";
  const names = node.all("identifier").filter((name) => !from?.contains(name));
  return (names.length > 0 ? names.map(({ text }) => text) : [""]).map((name) => `${name} ${module}`);
}

/** Everything in test code that is not itself a test: imports, helpers, fixtures and tables. */
function supportOf(source: SourceFile | undefined, isTestFile: boolean): SyntaxNode[] {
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
    node.parent === source.root || /^(block|declaration_list|statement_block)$/.test(node.parent?.type ?? "");
  const loopHeads = tests.flatMap((test) => test.enclosing("loop")?.child("right") ?? []);
  const statements = source.root
    .walk((node) => holdsTest(node) && !tests.includes(node))
    .filter((node) => node.named && isStatement(node) && !holdsTest(node) && (isTestFile || source.isTestOnly(node)));
  return [...statements, ...new Set(loopHeads)];
}

const RUNS_UNASKED =
  /autouse|^(async )?def (pytest_|set_?up)|^func (init|TestMain)\(|^[\w.]+\(|^\w+\.[\w.]+ =|^pytestmark/i;

/** The name that a statement defines, if it does nothing until that name is used. */
function freshName(statement: SyntaxNode): string | undefined {
  const defined = statement.walk().find(({ kind }) => kind === "function" || kind === "assignment" || kind === "class");
  if (!defined || RUNS_UNASKED.test(statement.text.slice(0, 200))) return undefined;
  return languageAt(defined).shapes.ownerOf(defined) ?? nameOf(defined);
}

/** Whether an edit outside the tests could change what an old test does. New imports and helpers under new names cannot. */
function editsSupport({ old, now, isTest }: ChangedFile): boolean {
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
  return !gone.every(isWidened) || !come.every(isFresh);
}

/** The helpers in its file that a test names, itself or through others, and code there that runs by itself. */
export function helpersOf(
  source: SourceFile,
  test: Definition,
  isTestFile: boolean,
  names = namesIn(...test.nodes),
): Set<SyntaxNode> {
  const support = supportOf(source, isTestFile).filter((each) => !isImport(each));
  const byName = groupBy(support, freshName);
  // A hook in another group is none of this test's.
  const isNear = (node: SyntaxNode) =>
    !test.nodes[0] || !source.tests.includes(test) || node.parent?.contains(test.nodes[0]);
  const helpers = new Set(byName.get(undefined)?.filter(isNear));
  for (const inner of namesIn(...helpers)) names.add(inner);
  for (const name of names) {
    for (const node of byName.get(name) ?? []) {
      helpers.add(node);
      for (const inner of namesIn(node)) names.add(inner);
    }
  }
  return helpers;
}

/** What a test depends on in its file: those helpers, and the imports that they and the test name. */
export function contextOf(source: SourceFile, test: Definition, isTestFile: boolean): string {
  const names = namesIn(...test.nodes);
  const helpers = helpersOf(source, test, isTestFile, names);
  const support = supportOf(source, isTestFile);
  const origins = support
    .filter(isImport)
    .flatMap(originsIn)
    .filter((origin) => origin[0] === " " || names.has(origin.split(" ")[0] ?? ""));
  return JSON.stringify([[...helpers].map(signatureOf).sort(), origins.sort()]);
}

/** Whether a file that holds no test may be used by a test file. */
function mayServe({ path, old }: ChangedFile, user: string, text: string): boolean {
  const [stem = ""] = basename(path).split(".");
  const within = `/${user}`.startsWith(`/${dirname(path)}/`.replace("/./", "/"));
  if (stem === "conftest" || /setup/i.test(stem) || (path.endsWith("_test.go") && dirname(path) === dirname(user)))
    return within || stem !== "conftest";
  return (
    text.includes(stem) ||
    basename(user).startsWith(stem) ||
    (!old?.tests.length && text.includes(basename(dirname(path))))
  );
}

/** Whether a result is from this file, but from no test that the parser knows, as when a wrapper declares it. */
const isUnplaced = (result: TestResult, source: SourceFile) =>
  result.file === source.path &&
  (!result.group || (result.outcome === "passed" && !result.names?.length)) &&
  originsOf(result, source).length === 0;

/** Whether a result comes from a suspect, or from a test inside it. */
export function isOf(result: TestResult, { source, definition }: Suspect): boolean {
  if (definition.names.length === 0) return isUnplaced(result, source);
  const isInside = (each: Definition) =>
    definition.line <= each.line && each.endLine <= definition.endLine && each.names.length > definition.names.length;
  return originsOf(result, source).some((each) => each === definition || isInside(each));
}

/** The titles of the snapshots that a file loses or alters. Undefined if it is no file of Jest's or Vitest's snapshots. */
function editedSnapshots({ path, before = "", after = "" }: ChangedFile): string[] | undefined {
  const entriesOf = (text: string) =>
    text
      .split(/^(?=exports\[`)/m)
      .slice(1)
      .map((entry) => entry.trim());
  if (!path.endsWith(".snap") || entriesOf(before).length === 0) return undefined;
  return surplus(entriesOf(before), entriesOf(after), String).map((entry) =>
    entry.slice(0, entry.indexOf("`] =")).replace(/\\(.)| >(?= )/g, "$1"),
  );
}

/** The whole file as one test, to stand for the results that have no definition. */
function unplacedIn(source: SourceFile, results: readonly TestResult[]): Definition[] {
  const { root } = source;
  const whole = { names: [], fingerprint: "", skipped: false, line: root.line, endLine: root.endLine, nodes: [root] };
  return results.some((result) => isUnplaced(result, source)) ? [whole] : [];
}

export async function suspectTests({ files, head }: ChangeText, oldResults: readonly TestResult[]): Promise<Suspect[]> {
  const bodies = files.flatMap(({ now }) => now?.tests ?? []);
  const suspects: Suspect[] = [];
  const testFiles = [...new Set(oldResults.flatMap(({ file }) => file ?? []))];
  for (const cause of files) {
    const { old, now, isTest, path } = cause;
    if (!isTest && !old?.tests.length) continue;
    const edited = new Set(surplus(old?.tests ?? [], bodies, ({ fingerprint }) => fingerprint));
    // A new file can affect old tests only if the runner loads it by convention.
    const isConventional = /(^|\/)conftest\.py$|__mocks__/.test(path);
    const shared =
      old || now ? (old !== undefined || isConventional) && editsSupport(cause) : cause.before !== undefined;
    for (const definition of old?.tests ?? []) {
      const isSame = ({ fingerprint }: Definition) => fingerprint === definition.fingerprint;
      const home = now?.tests.some(isSame) ? undefined : files.find((file) => file.now?.tests.some(isSame));
      const moved = home?.now?.tests.find(isSame);
      const stayed = now?.tests.find((each) => isSame(each) && each.names.join() === definition.names.join());
      // A test that moves may meet other helpers under the same names.
      const isDoubted =
        old && home?.now && moved
          ? contextOf(old, definition, isTest) !== contextOf(home.now, moved, home.isTest)
          : shared && !(old && now && stayed && contextOf(old, definition, isTest) === contextOf(now, stayed, isTest));
      const direct = edited.has(definition);
      if (old && (direct || isDoubted)) suspects.push({ source: old, definition, direct, cause: home ?? cause });
    }
    if (old && shared && isTest)
      suspects.push(
        ...unplacedIn(old, oldResults).map((definition) => ({ source: old, definition, direct: false, cause })),
      );
    for (const user of shared && isTest ? testFiles.filter((each) => each !== path) : []) {
      const changed = files.find((file) => file.path === user);
      const text = changed?.before ?? (await head.read(user)) ?? "";
      const source = mayServe(cause, user, text) ? (changed?.old ?? (await parseSource(user, text))) : undefined;
      if (!source) continue;
      const titles = editedSnapshots(cause);
      const hasSnapshot = (definition: Definition) =>
        !titles ||
        oldResults.some(
          (result) =>
            isOf(result, { source, definition, direct: false, cause }) &&
            titles.some((title) => title.startsWith(`exports[\`${result.names?.join(" ")}`)),
        );
      const definitions = [...source.tests, ...unplacedIn(source, oldResults)].filter(hasSnapshot);
      suspects.push(...definitions.map((definition) => ({ source, definition, direct: false, cause })));
    }
  }
  return suspects;
}
