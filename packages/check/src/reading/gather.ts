import { decodeText } from "@counterfoil/core/internal";
import { languageOf } from "@counterfoil/syntax";
import type { Source, TreeChange } from "@counterfoil/trial/internal";
import { type ChangedFile, type ChangeText, parseSides } from "./change.js";

/** Far above a change that a person could review. */
const MOST = { parsedFiles: 2000, bytesInFile: 50_000_000, bytes: 200_000_000 };
/** As far as git looks to tell a binary file. */
const SNIFFED_BYTES = 8000;

const isFile = (mode: string | null) => mode?.startsWith("100") === true;
const isBinary = (side: Buffer | undefined) => side && decodeText(side.subarray(0, SNIFFED_BYTES)).includes("\0");

/** The text of a change, parsed. Binary files have none. */
export async function gatherText(
  { source, base, head, isCommitted }: { source: Source; base: string; head: string; isCommitted?: boolean },
  changes: readonly TreeChange[],
  isTest: (path: string) => boolean,
): Promise<ChangeText> {
  const unread: string[] = [];
  const files: ChangedFile[] = [];
  const spent = { bytes: 0, parsedFiles: 0 };
  const edits = changes.filter(({ kind, path }) => kind !== "mode_changed" && !path.startsWith("../"));
  const privates = isCommitted ? new Set() : await source.uncommittable(edits.map(({ path }) => path));
  // If there is too much to read, edited files and source code come first.
  const rank = ({ kind, path }: TreeChange) => (kind === "modified" ? 0 : languageOf(path) ? 1 : 2);
  for (const { path, pathBase64, oldMode, newMode } of edits.toSorted((a, b) => rank(a) - rank(b))) {
    const read = (tree: string, mode: string | null) =>
      isFile(mode) ? source.read(tree, path, { pathBase64 }) : undefined;
    const sides = await Promise.all([read(base, oldMode), read(head, newMode)]);
    if (!languageOf(path) && isBinary(sides[1] ?? sides[0])) continue;
    const size = Math.max(...sides.map((side) => side?.length ?? 0));
    if (size > MOST.bytesInFile || spent.bytes + size > MOST.bytes) {
      // No rule looks for anything in a file that is gone.
      if (newMode !== null) unread.push(path);
      continue;
    }
    const [before, after] = sides.map((side) => side && decodeText(side));
    const text = { path, before, after, isTest: isTest(path), isPrivate: privates.has(path) };
    const file: ChangedFile = spent.parsedFiles < MOST.parsedFiles ? await parseSides(text) : text;
    files.push(file);
    spent.bytes += size;
    if (file.old || file.now) spent.parsedFiles++;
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
