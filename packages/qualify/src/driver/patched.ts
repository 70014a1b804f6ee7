import type { FilePatch } from "@counterfoil/patch";
import { withSource } from "@counterfoil/trial";

/** The files of `folder`, which holds `start`, once a patch is applied; or why it cannot be. */
export function patchedFiles(
  folder: string,
  start: ReadonlyMap<string, Buffer>,
  patch: readonly FilePatch[],
  signal: AbortSignal | undefined,
): Promise<Map<string, Buffer> | string> {
  return withSource({ dir: folder, plain: true, signal }, async (source) => {
    // A .gitignore in the fixture must not hide any of it.
    const base = await source.overlay(await source.workingTree(), Object.fromEntries(start));
    const applied = await source.apply(base, patch);
    if (!applied.ok) return applied.findings.map(({ message }) => message).join("; ");
    const files = new Map(start);
    for (const { path, newMode } of await source.changes(base, applied.tree)) {
      if (newMode && !newMode.startsWith("100")) return `${path} is not a regular file, and this format has no others`;
      const content = await source.read(applied.tree, path);
      if (content) files.set(path, content);
      else files.delete(path);
    }
    return files;
  });
}
