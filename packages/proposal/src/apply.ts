import type { Finding } from "@counterfoil/core";
import type { FilePatch } from "@counterfoil/patch";
import type { Applied, Source } from "@counterfoil/trial";

/** Applies the patch to a tree, unless that would leave a file with two kinds of line ending where it had one. */
export async function applyProposal(source: Source, base: string, files: readonly FilePatch[]): Promise<Applied> {
  const applied = await source.apply(base, await withImpliedAdditions(source, base, files));
  if (!applied.ok) return applied;
  const findings: Finding[] = [];
  for (const { path, from = path } of files) {
    const [before, after] = await Promise.all([source.read(base, from), source.read(applied.tree, path)]);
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

function hasMixedEndings(bytes: Buffer): boolean {
  return bytes.includes("\r\n") && /(?<!\r)\n/.test(bytes.toString("latin1"));
}
