import type { FilePatch } from "./model.js";
import { quote } from "./names.js";

/**
 * The canonical patch: git's headers, exact counts, and nothing between files, so that it has one reading.
 * Any subset of a file's hunks may be given; the new line numbers are worked out again.
 */
export function formatPatch(files: readonly FilePatch[]): Buffer {
  const parts: Uint8Array[] = [];
  for (const file of files) {
    parts.push(Buffer.from(`${headerLines(file).join("\n")}\n${file.binary?.payload ?? ""}`));
    let growth = 0;
    for (const { oldStart, oldLines, newLines, body } of file.hunks) {
      // Git looks for a hunk at its new line first. The customary line before a pure removal can match wrongly.
      const newStart = file.kind === "delete" ? 0 : Math.max(0, oldStart + growth + Number(oldLines === 0));
      parts.push(Buffer.from(`@@ -${oldStart},${oldLines} +${newStart},${newLines} @@\n`), body);
      growth += newLines - oldLines;
    }
  }
  return Buffer.concat(parts);
}

function headerLines({ kind, path, from = path, oldMode, newMode, hunks, binary }: FilePatch): string[] {
  const [oldName, newName] = [quote(`a/${from}`), quote(`b/${path}`)];
  const lines = [`diff --git ${oldName} ${newName}`];
  if (kind === "add") lines.push(`new file mode ${newMode ?? "100644"}`);
  else if (kind === "delete") lines.push(`deleted file mode ${oldMode ?? "100644"}`);
  else if (newMode && newMode !== oldMode) {
    lines.push(`old mode ${oldMode ?? (newMode === "100644" ? "100755" : "100644")}`, `new mode ${newMode}`);
  }
  if (kind === "rename" || kind === "copy") lines.push(`${kind} from ${quote(from)}`, `${kind} to ${quote(path)}`);

  const [before, after] = [kind === "add" ? "/dev/null" : oldName, kind === "delete" ? "/dev/null" : newName];
  if (binary?.payload !== undefined) lines.push(`index ${binary.blobs}`, "GIT binary patch");
  else if (binary) lines.push(`Binary files ${before} and ${after} differ`);
  else if (hunks.length > 0) lines.push(`--- ${before}`, `+++ ${after}`);
  return lines;
}
