import type { FilePatch, Hunk } from "@counterfoil/patch/internal";
import { withoutProse } from "./prose.js";

export interface PartialFix {
  path: string;
  /** The first line that the missing hunk changes, in the fixed file. */
  line: number;
  files: FilePatch[];
}

/** The fix without each of its hunks in turn, prose aside. Files take turns, since only the first are tried. */
export function partialFixes(fix: readonly FilePatch[]): { count: number; first(most: number): PartialFix[] } {
  const tested = new Set(withoutProse(fix.map(({ path }) => path)));
  const units = fix.flatMap((file) => {
    if (!tested.has(file.path)) return [];
    // A file that is added, removed, binary or only changes its mode is one unit.
    const hunks = file.kind === "modify" && file.hunks.length > 0 ? file.hunks : [undefined];
    return hunks.map((hunk, index) => ({ file, hunk, index }));
  });
  units.sort((a, b) => a.index - b.index);
  return {
    count: units.length,
    first: (most) =>
      units.slice(0, most).map(({ file, hunk, index }) => {
        const hunks = hunk ? file.hunks.filter((each) => each !== hunk) : [];
        const changesMode = hunk !== undefined && file.newMode !== file.oldMode;
        const rest = hunks.length > 0 || changesMode ? [{ ...file, hunks }] : [];
        const line = hunk ? firstChangedLine(hunk, file.hunks.slice(0, index)) : 1;
        return { path: file.path, line, files: fix.flatMap((each) => (each === file ? rest : [each])) };
      }),
  };
}

function firstChangedLine({ oldStart, oldLines, body }: Hunk, earlier: readonly Hunk[]): number {
  const growth = earlier.reduce((sum, each) => sum + each.newLines - each.oldLines, 0);
  const context = Buffer.from(body)
    .toString("latin1")
    .split("\n")
    .findIndex((line) => /^[+-]/.test(line));
  return Math.max(1, oldStart + Number(oldLines === 0) + growth + context);
}
