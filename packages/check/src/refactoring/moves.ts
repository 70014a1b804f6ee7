// When a definition moves to another module, an old test needs a new import before it can say anything.
import { basename, dirname, extname } from "node:path/posix";
import {
  importName,
  languageAt,
  nameOf,
  namesIn,
  type SourceFile,
  type SyntaxNode,
  signatureOf,
} from "@counterfoil/syntax/internal";
import { contextOf } from "../experiments/support.js";
import { definitionsIn } from "../experiments/units.js";
import { type ChangedFile, surplus } from "../reading/change.js";

interface Moves {
  /** The words by which an import could name what moved: the definitions, and the modules that they left. */
  from: string[];
  /** The names of the modules that took them over. */
  to: string[];
  renames: ReadonlyMap<string, string>;
}

const defined = (source?: SourceFile) =>
  source ? definitionsIn(source.root).flatMap((node) => nameOf(node) ?? []) : [];

const moduleNames = ({ path }: ChangedFile) => [...new Set([basename(path, extname(path)), importName(path)])];

export function movesIn(files: ChangedFile[], renames: ReadonlyMap<string, string>): Moves {
  const renamed = (name: string) => renames.get(name) ?? name;
  const lost = ({ old, now }: ChangedFile) => surplus(defined(old), defined(now), renamed);
  const left = new Set(files.flatMap(lost).map(renamed));
  const homes = files.filter(({ old, now }) =>
    surplus(defined(now), defined(old), String).some((name) => left.has(name)),
  );
  const from = files.flatMap((file) => (lost(file).length > 0 ? [...lost(file), ...moduleNames(file)] : []));
  return { from, to: homes.flatMap(moduleNames), renames };
}

const importsOf = (source: SourceFile | undefined) =>
  source?.root.parts.filter(languageAt(source.root).imports.isImport) ?? [];

const newImports = ({ old, now }: ChangedFile) => surplus(importsOf(now), importsOf(old), signatureOf);
const spaced = (text: string) => ` ${text.replace(/[^\w$-]+/g, " ")} `;
const mentions = (words: string[]) => (node: SyntaxNode) =>
  words.some((word) => spaced(node.text).includes(spaced(word)));

/**
 * Replaces a test file's imports of what moved with the imports that the change wrote for it. Where the tests moved too,
 * those are in another file. Other imports stay, so that the old tests keep their own helpers.
 */
export function importEdits(file: ChangedFile, files: ChangedFile[], { from, to, renames }: Moves) {
  if (!file.old) return [];
  const { imports } = languageAt(file.old.root);
  const stale = surplus(importsOf(file.old), importsOf(file.now), signatureOf).filter(mentions(from));
  const needed = new Set(stale.flatMap((node) => [...imports.namesIn(node)]).map((name) => renames.get(name) ?? name));
  const provides = (node: SyntaxNode) => [...namesIn(node)].some((name) => needed.has(name));
  const fresh = newImports(file).filter((node) => provides(node) || mentions(to)(node));
  for (const name of namesIn(...importsOf(file.now))) needed.delete(name);
  for (const other of files.filter((each) => each.isTest && extname(each.path) === extname(file.path))) {
    for (const node of imports.sharesFolder ? [] : newImports(other)) {
      if (!provides(node) || (imports.isRelative(node) && dirname(other.path) !== dirname(file.path))) continue;
      fresh.push(node);
      for (const name of namesIn(node)) needed.delete(name);
    }
  }
  const text = fresh.map((node) => node.text).join("\n");
  return fresh.some(mentions(to)) ? stale.map((node, at) => ({ node, text: at === 0 ? text : "" })) : [];
}

/**
 * Where a folder is built as one package, takes out the tests that went to another package with the code that they test. Left where they were, they would
 * stop the old package from building. They are the same tests with the same helpers, and run in their new place.
 */
export function departures({ path, old }: ChangedFile, files: ChangedFile[], { from }: Moves) {
  if (!old || !languageAt(old.root).imports.sharesFolder) return [];
  const elsewhere = files.flatMap((file) => (file.isTest && dirname(file.path) !== dirname(path) && file.now) || []);
  const gone = old.tests.filter(
    (test) =>
      test.names.length === 1 &&
      from.some((name) => namesIn(...test.nodes).has(name)) &&
      elsewhere.some((home) =>
        home.tests.some(
          (each) => each.fingerprint === test.fingerprint && contextOf(home, each, true) === contextOf(old, test, true),
        ),
      ),
  );
  const isEmptied = gone.length > 0 && old.tests.every(({ names }) => gone.some((test) => test.names[0] === names[0]));
  // An import that nothing uses would not build.
  const rest = old.root.parts.filter((node) => !gone.some(({ nodes }) => nodes.includes(node)));
  const isIdle = isEmptied && !rest.some(({ kind }) => kind === "function");
  const nodes = [...gone.flatMap((test) => test.nodes), ...(isIdle ? importsOf(old) : [])];
  return nodes.map((node) => ({ node, text: "" }));
}
