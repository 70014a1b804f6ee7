// The tests in other files that an edited helper or data file bears on.
import { basename, dirname, extname } from "node:path/posix";
import {
  importsFile,
  languageAt,
  languageOf,
  namesIn,
  parseSource,
  type SourceFile,
  type SyntaxNode,
} from "@counterfoil/syntax/internal";
import type { ChangedFile, ChangeText } from "../reading/change.js";
import type { Definition } from "./edited-test.js";
import { wordsIn } from "./experiment.js";
import { editedSupport, freshName, helpersOf, isImport, supportOf } from "./support.js";

export interface Surroundings {
  /** The files that have results. */
  testFiles: string[];
  isTest(path: string): boolean;
  /** Whether the run was seen to load a file. */
  isLoaded(path: string): boolean;
}

const EXPORTS = /^(export \{|(module\.)?exports(\.\w+)? = (\{|\w+;?$)|__all__)/;
/** Its users call it what they like. */
const EXPORTS_ONE_THING = /^(export default|module\.exports = [^{])/m;

const spaced = (text: string) => ` ${wordsIn(text).join(" ")} `;
const isUnder = (path: string, folder: string) => folder === "." || path.startsWith(`${folder}/`);

/** Whether the runner puts a file's definitions before another file with no import. */
const isGiven = (path: string, user: string) =>
  basename(path) === "conftest.py"
    ? isUnder(user, dirname(path))
    : path.endsWith("_test.go") && dirname(path) === dirname(user);

export async function usersOf(
  cause: ChangedFile,
  { files, head }: ChangeText,
  { testFiles, isTest, isLoaded }: Surroundings,
) {
  const { path } = cause;
  const texts = new Map<string, string>();
  for (const each of new Set([
    ...testFiles,
    ...(await head.paths()).filter((other) => isTest(other) && languageOf(other)),
  ])) {
    if (each !== path)
      texts.set(each, files.find((file) => file.path === each)?.before ?? (await head.read(each)) ?? "");
  }
  const where = (isUser: (text: string, user: string) => boolean) =>
    [...texts].flatMap(([user, text]) => (isUser(text, user) ? user : []));
  const importersOf = (used: string) =>
    where((text, user) => isGiven(used, user) || text.split("\n").some((line) => importsFile(user, line, used)));

  // `terms` are the words by which a test shows that it uses what was edited. Undefined stands for any test.
  let [users, terms] = [languageOf(path) ? importersOf(path) : [], editedNames(cause)];
  // A file with tests of its own is no data or setup, so only an import can bring it to another.
  if (users.length === 0 && cause.old?.tests.length) return [];
  const stem = basename(path, extname(path));
  if (users.length === 0) [users, terms] = [where((_, user) => basename(user) === stem), undefined];
  // A file that is read as data goes by its name, or else by that of a folder that is listed.
  for (const term of [stem, ...dirname(path).split("/").reverse()]) {
    const isOwnFolder = (user: string) => term !== stem && user.split("/").includes(term);
    const inString = new RegExp(`["'\`/]${wordsIn(term).join("\\W")}["'\`/.]`);
    if (users.length === 0)
      [users, terms] = [where((text, user) => !isOwnFolder(user) && inString.test(text)), new Set([term])];
  }
  if ((/setup/i.test(stem) && !cause.old?.tests.length) || (users.length === 0 && isLoaded(path)))
    [users, terms] = [testFiles, undefined];

  const sources = new Map<string, SourceFile>();
  const found = new Set(users);
  for (const user of found) {
    const source = files.find((file) => file.path === user)?.old ?? (await parseSource(user, texts.get(user) ?? ""));
    if (source && user !== path) sources.set(user, source);
    if (!testFiles.includes(user)) for (const next of importersOf(user)) found.add(next);
  }
  const helpers = [cause.old ?? [], [...sources.values()].filter((source) => !testFiles.includes(source.path))].flat();
  const spread = terms && spreadThrough(terms, helpers, [...sources.values()]);
  return [...sources.values()]
    .filter((source) => testFiles.includes(source.path))
    .map((source) => ({
      source,
      isAffected: (test: Definition) =>
        !spread || [...test.nodes, ...helpersOf(source, test, true)].some((node) => mentions(node, spread)),
    }));
}

const mentions = (node: SyntaxNode, terms: Set<string>) => {
  const text = spaced(node.text);
  return [...terms].some((term) => text.includes(spaced(term)));
};

/** The helpers that an edit changes. Undefined if it changes code that runs by itself. */
function editedNames(cause: ChangedFile): Set<string> | undefined {
  const names = editedSupport(cause)
    .filter((node) => !EXPORTS.test(node.text))
    .map(freshName);
  return names.length > 0 && names.every((name) => name !== undefined) ? new Set(names) : undefined;
}

/** Adds the names of all helpers that use one of these, and what imports call them. */
function spreadThrough(terms: Set<string>, helpers: SourceFile[], users: SourceFile[]): Set<string> | undefined {
  const isAlias = (node: SyntaxNode) =>
    isImport(node) && !languageAt(node).imports.sharesFolder && / as |: /.test(node.text);
  // An import of data gives it a name too.
  const binds = (node: SyntaxNode) =>
    isAlias(node) || (isImport(node) && node.all("string").some((each) => mentions(each, terms)));
  const statements = helpers
    .flatMap((source) => supportOf(source, true))
    .filter((node) => !isImport(node) && !EXPORTS.test(node.text));
  if (helpers.some(({ text }) => EXPORTS_ONE_THING.test(text))) return undefined;
  for (let size = 0; size < terms.size; ) {
    size = terms.size;
    for (const name of statements.filter((node) => mentions(node, terms)).map(freshName)) {
      if (name === undefined) return undefined;
      terms.add(name);
    }
    const imports = users
      .flatMap((source) => supportOf(source, true))
      .filter((node) => binds(node) && mentions(node, terms));
    for (const name of namesIn(...imports)) terms.add(name);
  }
  return terms;
}
