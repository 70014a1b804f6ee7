// The functions that differ between two versions, and those through which they are reached.
import { basename, extname } from "node:path/posix";
import { groupBy } from "@counterfoil/core/internal";
import { isOwnCode } from "@counterfoil/mutate/internal";
import {
  type Calls,
  languageAt,
  nameOf,
  namesIn,
  parametersOf,
  parseSource,
  type SourceFile,
  type SyntaxNode,
  signatureOf,
} from "@counterfoil/syntax/internal";
import type { ProductCode } from "../code.js";

const [MAX_CHANGED, MAX_CALLERS, MAX_STEPS] = [200, 40, 3];

export interface Definition {
  file: SourceFile;
  node: SyntaxNode;
  calls: Calls;
  /** With the names of the classes and functions around it. */
  name: string;
}

export interface Target extends Definition {
  id: number;
  old?: Definition;
  /** What the change wrote or took away, in it or in a constant that it uses. Empty for a mere caller. */
  edits: SyntaxNode[];
  isPublic: boolean;
  /** Why the two versions cannot be given the same arguments. */
  obstacle?: string;
}

/** A function that is all that its file exports may have no name, and then goes by the file's. */
function ownName(node: SyntaxNode, { path }: SourceFile): string | undefined {
  const name = nameOf(node);
  const isWhole = name === "exports" || (!name && node.parent?.children.some(({ type }) => type === "default"));
  return isWhole ? basename(path, extname(path)).replace(/\W+(\w?)/g, (_, first) => first.toUpperCase()) : name;
}

function functionsIn(file: SourceFile | undefined): Definition[] {
  const calls = file && languageAt(file.root).calls;
  if (!file || !calls) return [];
  return file.root.all("function").flatMap((node) => {
    if (!ownName(node, file) || file.isTestOnly(node) || calls.watch(node, 0).length === 0) return [];
    const around = node.ancestors().filter(({ kind }) => kind === "function" || kind === "class");
    return {
      file,
      node,
      calls,
      name: [...around.toReversed(), node].flatMap((each) => ownName(each, file) ?? []).join("."),
    };
  });
}

const constantsIn = (file: SourceFile | undefined) =>
  (file?.root.walk(({ kind }) => kind !== "function") ?? []).filter(
    (node) => node.kind === "assignment" && nameOf(node) && node.parts.at(-1)?.kind !== "function",
  );

/** The constants that changed or are made from one that did, in both versions, by name. */
function changedConstants(pairs: (SourceFile | undefined)[][]): Map<string, SyntaxNode[]> {
  const [old = [], now = []] = [0, 1].map((side) => pairs.flatMap((pair) => constantsIn(pair[side])));
  const [before, after] = [new Set(old.map(signatureOf)), new Set(now.map(signatureOf))];
  const edited = [
    ...old.filter((node) => !after.has(signatureOf(node))),
    ...now.filter((node) => !before.has(signatureOf(node))),
  ];
  const changed = groupBy(edited, (node) => nameOf(node) ?? "");
  for (const node of now) {
    const sources = [...namesIn(node)].flatMap((name) => changed.get(name) ?? []);
    if (sources.length > 0 && !changed.has(nameOf(node) ?? "")) changed.set(nameOf(node) ?? "", sources);
  }
  return changed;
}

/** The outermost parts of a function that lie on lines which its other version lacks. */
function editsIn(node: SyntaxNode, other: SyntaxNode | undefined): SyntaxNode[] {
  const left = groupBy(other?.text.split("\n") ?? [], (line) => line.trim());
  const isNew = node.text.split("\n").map((line) => left.get(line.trim())?.pop() === undefined);
  const isWithin = (each: SyntaxNode) =>
    each.kind !== "block" && isNew.slice(each.line - node.line, each.endLine - node.line + 1).every(Boolean);
  return node.walk((each) => !isWithin(each)).filter((each) => each !== node && isWithin(each));
}

function takesSameArguments(old: SyntaxNode, now: SyntaxNode): boolean {
  const [before, after] = [parametersOf(old), parametersOf(now)];
  const takesAny = (func: SyntaxNode) => /^(\.\.\.|\*\w)/.test(func.child("parameters")?.parts.at(-1)?.text ?? "");
  if (takesAny(old) && takesAny(now)) return true;
  const isRenamed = (name: string) => before.length === after.length && !after.includes(name);
  return before.every((name, at) => after[at] === name || isRenamed(name));
}

/** The name by which other code comes to run it. */
const handleOf = ({ node, calls, name }: Definition) =>
  name.split(".").at(calls.roleOf(node) === "constructor" || name.endsWith("__") ? -2 : -1) ?? "";

function obstacleTo(target: Target, changed: Target[]): string | undefined {
  if (!target.old) return "it is new";
  if (!takesSameArguments(target.old.node, target.node)) return "its parameters changed";
  const isUser = ({ node }: Target) =>
    node !== target.node &&
    (node.contains(target.node)
      ? node.all("call").some((call) => nameOf(call) === handleOf(target))
      : namesIn(node).has(handleOf(target)));
  return !target.isPublic && changed.some(isUser) ? "it is private, and changed with its callers" : undefined;
}

/** `paths` differ between the tree `before` and the code's own. `isLoaded` tells which files the tests can reach. */
export async function findTargets(
  code: ProductCode,
  before: string,
  paths: readonly string[],
  isLoaded: (path: string) => boolean,
): Promise<{ targets: Target[]; oldFiles: SourceFile[] }> {
  const [had, has] = [await code.source.versions(before), await code.versions()];
  const oldFiles = new Map<string, SourceFile | undefined>();
  const own = paths.filter((path) => code.holds(path));
  for (const path of own.filter((each) => had.has(each))) {
    const text = await code.text(path, before);
    oldFiles.set(path, isOwnCode(path, text) ? await parseSource(path, text) : undefined);
  }
  const pairs = await Promise.all(
    own.map(async (path) => [oldFiles.get(path), has.has(path) ? await code.parse(path) : undefined]),
  );
  const constants = changedConstants(pairs);
  const [oldOnes = [], newOnes = []] = [0, 1].map((side) => pairs.flatMap((pair) => functionsIn(pair[side])));
  const earlier = pairUp(oldOnes, newOnes);

  const targets: Target[] = [];
  const add = (definition: Definition, old: Definition | undefined, edits: SyntaxNode[]) => {
    const { node, calls } = definition;
    const isInner = node.ancestors().some((each) => each.kind === "function" && nameOf(each));
    targets.push({ ...definition, id: targets.length + 1, old, edits, isPublic: !isInner && calls.isPublic(node) });
  };
  for (const each of newOnes) {
    const old = earlier.get(each);
    const isEdited = !old || signatureOf(old.node) !== signatureOf(each.node);
    const written = isEdited ? [...editsIn(each.node, old?.node), ...(old ? editsIn(old.node, each.node) : [])] : [];
    const used = each.node.all("identifier").filter(({ text }) => constants.has(text));
    const edits = [...written, ...used, ...new Set(used.flatMap(({ text }) => constants.get(text) ?? []))];
    if ((isEdited || used.length > 0) && targets.length < MAX_CHANGED)
      add(each, old, edits.length > 0 ? edits : [each.node]);
  }
  const changed = [...targets];

  let last = changed;
  for (let step = 0; step < MAX_STEPS && last.length > 0; step++) {
    const [names, count] = [new Set(last.map(handleOf).filter(Boolean)), targets.length];
    const lines = names.size > 0 ? await code.source.linesWith(code.tree, [...names]) : [];
    const files = new Set([...last.map(({ file }) => file.path), ...lines.map(({ path }) => path)]);
    for (const path of [...files].filter((each) => code.holds(each) && isLoaded(each))) {
      if (targets.length >= changed.length + MAX_CALLERS) break;
      const candidates = own.includes(path)
        ? newOnes.filter(({ file }) => file.path === path)
        : functionsIn(await code.parse(path));
      for (const each of candidates) {
        const isCaller = [...namesIn(each.node)].some((name) => names.has(name));
        if (
          isCaller &&
          targets.length < changed.length + MAX_CALLERS &&
          !targets.some(({ node }) => node === each.node)
        )
          add(each, own.includes(path) ? earlier.get(each) : each, []);
      }
    }
    last = targets.slice(count);
  }
  for (const target of targets) target.obstacle = obstacleTo(target, changed);
  return { targets, oldFiles: [...oldFiles.values()].flatMap((file) => file ?? []) };
}

/** The earlier form of each function: its namesake in the same file, or else the only one that left another. */
function pairUp(oldOnes: Definition[], newOnes: Definition[]): Map<Definition, Definition> {
  const pairs = new Map<Definition, Definition>();
  for (const keyOf of [({ file, name }: Definition) => `${file.path} ${name}`, ({ name }: Definition) => name]) {
    const taken = new Set(pairs.values());
    const free = groupBy(
      oldOnes.filter((each) => !taken.has(each)),
      keyOf,
    );
    for (const [key, namesakes] of groupBy(
      newOnes.filter((each) => !pairs.has(each)),
      keyOf,
    )) {
      const olds = free.get(key) ?? [];
      for (const [at, each] of namesakes.entries()) {
        const twin = olds.find(({ node }) => signatureOf(node) === signatureOf(each.node));
        const old = olds.length === namesakes.length ? olds[at] : twin;
        if (old) pairs.set(each, old);
      }
    }
  }
  return pairs;
}
