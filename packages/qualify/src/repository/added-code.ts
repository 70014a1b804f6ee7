import { isUtf8 } from "node:buffer";
import type { FilePatch } from "@counterfoil/patch";
import { languageOf, parseSource, type SourceFile } from "@counterfoil/syntax";
import type { Source } from "@counterfoil/trial";

export interface AddedCode {
  file: SourceFile;
  /** The lines that the patch adds, from 1. */
  lines: Set<number>;
}

/** The files of a patch that can be parsed, as they are in `tree`, which has the patch applied. */
export async function addedCode(source: Source, tree: string, patch: readonly FilePatch[]): Promise<AddedCode[]> {
  const found: AddedCode[] = [];
  for (const { path, hunks } of patch) {
    const bytes = languageOf(path) && (await source.read(tree, path));
    const file = bytes && isUtf8(bytes) && (await parseSource(path, bytes.toString()));
    if (file) found.push({ file, lines: addedLines(hunks) });
  }
  return found;
}

function addedLines(hunks: FilePatch["hunks"]): Set<number> {
  const lines = new Set<number>();
  let growth = 0;
  for (const { oldStart, oldLines, newLines, body } of hunks) {
    let line = oldStart + Number(oldLines === 0) + growth;
    for (const [mark] of Buffer.from(body).toString("latin1").split("\n")) {
      if (mark === "+") lines.add(line);
      if (mark === "+" || mark === " ") line++;
    }
    growth += newLines - oldLines;
  }
  return lines;
}
