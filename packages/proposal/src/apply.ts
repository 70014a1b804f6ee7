import type { Finding } from "@counterfoil/core";
import type { FilePatch } from "@counterfoil/patch";
import type { Applied, Source } from "@counterfoil/trial/internal";

/** Applies the patch to a tree, unless that would run two lines together, or mix the line endings of a file. */
export async function applyProposal(source: Source, base: string, files: readonly FilePatch[]): Promise<Applied> {
  const applied = await source.apply(base, await withImpliedAdditions(source, base, files));
  if (!applied.ok) return applied;
  const findings: Finding[] = [];
  const growth = new Map<string, number>();
  for (const { path, hunks } of files) {
    growth.set(
      path,
      hunks.reduce((sum, { oldLines, newLines }) => sum + newLines - oldLines, growth.get(path) ?? 0),
    );
  }
  const movesAt = new Map<string, FilePatch[]>();
  for (const file of files) {
    for (const end of file.from === undefined ? [] : [file.from, file.path]) {
      movesAt.set(end, [...(movesAt.get(end) ?? []), file]);
    }
  }
  for (const file of files) {
    const { path, from = path } = file;
    const [before, after] = await Promise.all([source.read(base, from), source.read(applied.tree, path)]);
    // Where another section moves the file too, its earlier length is not that of `before`.
    const isPlain = [path, from].every((end) => movesAt.get(end)?.every((other) => other === file) ?? true);
    if (isPlain && after && countLines(after) < countLines(before) + (growth.get(path) ?? 0)) {
      const message = `the patch does not apply: it would run two lines of ${path} together; "\\ No newline at end of file" must follow a last line that has no newline, and no other`;
      findings.push({ code: "patch_does_not_apply", severity: "error", path, message });
    }
    if (!before || !after || hasMixedEndings(before) || !hasMixedEndings(after)) continue;
    const message = `the patch would mix CRLF and LF line endings in ${path}; end its new lines as the file does`;
    findings.push({ code: "mixed_line_endings", severity: "error", path, message });
  }
  return findings.length === 0 ? applied : { ok: false, findings };
}

/** Models often name a new file on the `---` line too. Git reads that as an addition where there is no such file. */
async function withImpliedAdditions(source: Source, base: string, files: readonly FilePatch[]): Promise<FilePatch[]> {
  const written = new Set<string>();
  const settled: FilePatch[] = [];
  for (const file of files) {
    const { kind, path, hunks } = file;
    const startsEmpty = kind === "modify" && hunks.length === 1 && hunks[0]?.oldStart === 0 && !written.has(path);
    settled.push(startsEmpty && !(await source.read(base, path)) ? { ...file, kind: "add" } : file);
    written.add(path);
  }
  return settled;
}

function countLines(bytes: Buffer | undefined): number {
  let lines = 0;
  for (let at = 0; bytes && at < bytes.length; at = bytes.indexOf(10, at) + 1 || bytes.length) lines++;
  return lines;
}

function hasMixedEndings(bytes: Buffer): boolean {
  return bytes.includes("\r\n") && /(?<!\r)\n/.test(bytes.toString("latin1"));
}
