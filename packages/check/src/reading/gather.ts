import { decodeText } from "@counterfoil/core";
import { languageOf } from "@counterfoil/syntax";
import type { Source, TreeChange } from "@counterfoil/trial";
import { type ChangedFile, type ChangeText, parseSides } from "./change.js";

/** Far above a change that a person could review. */
const MOST = { files: 2000, bytesInFile: 2_000_000, bytes: 50_000_000 };

const isFile = (mode: string | null) => mode?.startsWith("100") === true;

/** The text of a change, parsed. Binary files have none. */
export async function gatherText(
  { source, base, head }: { source: Source; base: string; head: string },
  changes: readonly TreeChange[],
  isTest: (path: string) => boolean,
): Promise<ChangeText> {
  const unread: string[] = [];
  const files: ChangedFile[] = [];
  let bytes = 0;
  const edits = changes.filter(
    ({ kind, path, pathBase64 }) => kind !== "mode_changed" && !pathBase64 && !path.startsWith("../"),
  );
  // If there are too many files to read, edited files and source code come first.
  const rank = ({ kind, path }: TreeChange) => (kind === "modified" ? 0 : languageOf(path) ? 1 : 2);
  for (const { path, oldMode, newMode } of edits.toSorted((a, b) => rank(a) - rank(b))) {
    const hasRoom = files.length < MOST.files && bytes < MOST.bytes;
    const read = (tree: string, mode: string | null) => (hasRoom && isFile(mode) ? source.read(tree, path) : undefined);
    const sides = await Promise.all([read(base, oldMode), read(head, newMode)]);
    const [before, after] = sides.map((side) => side && decodeText(side.subarray(0, MOST.bytesInFile)));
    if (!languageOf(path) && [before, after].some((text) => text?.includes("\0"))) continue;
    if (!hasRoom || sides.some((side) => side && side.length > MOST.bytesInFile)) unread.push(path);
    else files.push(await parseSides({ path, before, after, isTest: isTest(path) }));
    bytes += (before?.length ?? 0) + (after?.length ?? 0);
  }
  let paths: Promise<string[]> | undefined;
  return {
    files: files.sort((a, b) => (a.path < b.path ? -1 : 1)),
    unread,
    head: {
      isTest,
      paths: () => {
        paths ??= source.files(head).then((tree) => [...tree.paths]);
        return paths;
      },
      read: (path) => source.read(head, path).then((found) => found && decodeText(found)),
    },
  };
}
