import { languageAt, namesIn, type SourceFile, type SyntaxNode } from "@counterfoil/syntax/internal";
import { type ChangedFile, isProduct, surplus } from "../reading/change.js";
import { departures, importEdits, movesIn } from "./moves.js";

const leavesOf = (node: SyntaxNode) => node.walk().filter(({ children, named }) => children.length === 0 && named);

const codeOf = (source: SourceFile | undefined) => source?.root.parts.filter((node) => !source.isTestOnly(node)) ?? [];

/** The tokens around each use of a name. Other names that the change added or removed are blanked out. */
function surroundings(sources: SourceFile[], names: Set<string>): Map<string, string[]> {
  const found = new Map<string, string[]>();
  for (const leaves of sources.map((source) => codeOf(source).flatMap(leavesOf))) {
    for (const [at, { text, parent }] of leaves.entries()) {
      if (!names.has(text)) continue;
      const near = (offset: number) => leaves[at + offset]?.text ?? "";
      const marks = [-2, -1, 1, 2, 3, 4].map(
        (offset) => `${parent?.type} ${offset} ${names.has(near(offset)) ? "" : near(offset)}`,
      );
      found.set(text, [...(found.get(text) ?? []), ...marks]);
    }
  }
  return found;
}

/** Names that the source declared and no longer has, each with the new name that stands in the same places. */
function renamesIn(files: ChangedFile[]): Map<string, string> {
  const [olds, nows] = [files.flatMap(({ old }) => old ?? []), files.flatMap(({ now }) => now ?? [])];
  const declaredOnlyIn = (sources: SourceFile[], others: SourceFile[]) => {
    const known = namesIn(...others.flatMap(codeOf));
    const names = sources
      .flatMap(codeOf)
      .flatMap((node) => node.all("identifier"))
      .filter((node) => languageAt(node).shapes.declares(node));
    return new Set(names.map(({ text }) => text).filter((name) => !known.has(name)));
  };
  const [gone, come] = [surroundings(olds, declaredOnlyIn(olds, nows)), surroundings(nows, declaredOnlyIn(nows, olds))];
  const renames = new Map<string, string>();
  for (const [name, marks] of gone.size * come.size > 250_000 ? [] : gone) {
    const likeness = (other: string[]) =>
      (marks.length - surplus(marks, other, String).length) / Math.max(marks.length, other.length);
    const [best] = [...come].map(([other, its]) => ({ other, score: likeness(its) })).sort((a, b) => b.score - a.score);
    if (best && best.score >= 0.5) renames.set(name, best.other);
  }
  return renames;
}

/**
 * The old text of each test file, updated for what the source renamed or moved. Only names and imports are updated, and
 * only as the change itself updated them, so every assertion stays as it was.
 */
export function followRenames(files: ChangedFile[]): Map<string, string> {
  const followed = new Map<string, string>();
  const tests = files.filter(({ old, isTest }) => old && (isTest || old.tests.length > 0));
  if (tests.length === 0) return followed;
  const product = files.filter(isProduct);
  const renames = renamesIn(product);
  const moves = movesIn(product, renames);
  const usedNow = namesIn(
    ...files.flatMap(({ now, isTest }) => (now && (isTest || now.tests.length > 0) ? now.root : [])),
  );
  for (const file of tests) {
    const { path, old, isTest } = file;
    if (!old) continue;
    const edits = isTest ? [...importEdits(file, files, moves), ...departures(file, files, moves)] : [];
    const moved = edits.map(({ node }) => node);
    for (const node of old.root
      .walk((each) => !moved.includes(each))
      .filter((each) => isTest || old.isTestOnly(each))) {
      const isPatchTarget =
        node.kind === "string" && /patch|spyOn|stub|setattr|mock/.test(node.enclosing("call")?.parts[0]?.text ?? "");
      if (node.kind !== "identifier" && !isPatchTarget) continue;
      const text = node.text.replace(/[\w$]+/g, (word) => {
        const name = renames.get(word);
        return name && (isPatchTarget || usedNow.has(name)) ? name : word;
      });
      if (text !== node.text) edits.push({ node, text });
    }
    const text = edits
      .sort((a, b) => b.node.start - a.node.start)
      .reduce((whole, edit) => whole.slice(0, edit.node.start) + edit.text + whole.slice(edit.node.end), old.text);
    if (text !== old.text) followed.set(path, text);
  }
  return followed;
}
