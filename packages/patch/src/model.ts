export interface Hunk {
  /** From 1. With no old lines, the line that the new ones follow. */
  oldStart: number;
  oldLines: number;
  newLines: number;
  /** The hunk's lines as bytes, each with its leading mark and its line feed. */
  body: Uint8Array;
}

/** What one section of a patch does to one file. */
export interface FilePatch {
  kind: "add" | "delete" | "modify" | "rename" | "copy";
  /** The file that is written or, by a delete, removed. */
  path: string;
  /** The source of a rename or a copy. */
  from?: string;
  /** Git's modes, where the patch states them: `100644`, `100755`, `120000` (link) or `160000` (submodule). */
  oldMode?: string;
  newMode?: string;
  hunks: Hunk[];
  /** Set for a binary change. `payload` is absent where the patch only says that the files differ. */
  binary?: { payload?: string; blobs?: string };
  /** Where the section starts in the patch, from 1. */
  line: number;
}

/** Every path that the patch changes, sorted: both ends of a rename, but not the source of a copy. */
export function touchedPaths(files: readonly FilePatch[]): string[] {
  const paths = files.flatMap(({ kind, path, from }) => (kind === "rename" && from ? [from, path] : [path]));
  return [...new Set(paths)].sort();
}
