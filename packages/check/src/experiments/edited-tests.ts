import { basename, dirname } from "node:path/posix";
import { nameOf, parseSource, type SourceFile, type SyntaxNode, signatureOf } from "@counterfoil/syntax";
import type { TestResult } from "@counterfoil/trial";
import { type Change, type ChangedFile, surplus } from "../reading/change.js";
import { namesIn } from "../reading/code.js";
import type { Definition } from "./experiment.js";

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
  node.kind === "import" ||
  /^(import_declaration|package_clause)$/.test(node.type) ||
  /^[^(]*= require\(/.test(node.text);

/** The statements of a test file, or of a source file's test part, that are no tests. */
function supportOf(source: SourceFile | undefined, isTestFile: boolean): SyntaxNode[] {
  if (!source) return [];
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

/** Whether an edit outside the tests could change what an old test does. New imports and helpers under new names cannot. */
function editsSupport({ old, now, isTest }: ChangedFile): boolean {
  const [before, after] = [supportOf(old, isTest), supportOf(now, isTest)];
  const [gone, come] = [surplus(before, after, signatureOf), surplus(after, before, signatureOf)];
  const imported = namesIn(...after.filter(isImport));
  const modules = after
    .filter(isImport)
    .flatMap((node) => node.all("string"))
    .map(signatureOf);
  const isWidened = (node: SyntaxNode) =>
    isImport(node) &&
    [...namesIn(node)].every((name) => imported.has(name)) &&
    node.all("string").every((each) => modules.includes(signatureOf(each)));
  const known = old ? namesIn(old.root) : new Set<string>();
  const isFresh = (node: SyntaxNode) => {
    const defined = node.walk().find(({ kind }) => kind === "function" || kind === "assignment" || kind === "class");
    const name = defined && defined.start - node.start < 200 && !/^\w+(\.\w+)*\(/.test(node.text) && nameOf(defined);
    return (
      isImport(node) ||
      node.kind === "annotation" ||
      (name &&
        !known.has(name) &&
        !/autouse|^(async )?def (pytest_|set_?up)|^func (init|TestMain)\(|^\w+\.\w+ =/im.test(node.text))
    );
  };
  return !gone.every(isWidened) || !come.every(isFresh);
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

const MAX_USERS = 100;

export async function suspectTests({ files, head }: Change, oldResults: readonly TestResult[]): Promise<Suspect[]> {
  const bodies = files.flatMap(({ now }) => now?.tests ?? []);
  const suspects: Suspect[] = [];
  const testFiles = [...new Set(oldResults.flatMap(({ file }) => file ?? []))];
  for (const cause of files) {
    const { old, now, isTest, path } = cause;
    if (!isTest && !old?.tests.length) continue;
    const edited = new Set(surplus(old?.tests ?? [], bodies, ({ fingerprint }) => fingerprint));
    // A test that moves may meet other helpers, and a new file can serve old tests only by a runner's convention.
    const isConventional = /(^|\/)conftest\.py$|__mocks__/.test(path);
    const shared =
      old || now ? (old !== undefined || isConventional) && editsSupport(cause) : cause.before !== undefined;
    for (const definition of old?.tests ?? []) {
      if (old && (shared || edited.has(definition)))
        suspects.push({ source: old, definition, direct: edited.has(definition), cause });
    }
    for (const user of shared && isTest ? testFiles.filter((each) => each !== path).slice(0, MAX_USERS) : []) {
      const changed = files.find((file) => file.path === user);
      const text = changed?.before ?? (await head.read(user)) ?? "";
      const source = mayServe(cause, user, text) ? (changed?.old ?? (await parseSource(user, text))) : undefined;
      if (source) suspects.push(...source.tests.map((definition) => ({ source, definition, direct: false, cause })));
    }
  }
  return suspects;
}
