import { lstatSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Finding } from "@counterfoil/core";
import type { Source, TreeChange } from "@counterfoil/trial";
import { type Replacement, replaceFiles } from "./replace-files.js";

/** Writes the tested tree over the user's files, if they are still its base. Returns the reasons if it did not. */
export async function promote(
  source: Source,
  base: string,
  head: string,
  isOurs: (path: string) => boolean,
): Promise<Finding[]> {
  const changes = await source.changes(base, head);
  const replacements = await Promise.all(changes.map((change) => replacementFor(source, base, head, change)));
  // Looked at last, to leave the least time for an edit to slip in.
  const moved = (await source.changes(base, await source.workingTree())).filter(({ path }) => !isOurs(path));
  const refusals = [
    ...moved.map(({ path }) =>
      refusal("source_moved", path, `${path} changed during the trial; try the proposal again`),
    ),
    ...(moved.length > 0 ? [] : changes.flatMap((change) => obstacles(source.dir, change, changes))),
  ];
  if (refusals.length === 0) replaceFiles(source.dir, replacements);
  return refusals;
}

function refusal(code: string, path: string, cause: string): Finding {
  return { code, severity: "error", path, message: `not promoted: ${cause}` };
}

async function replacementFor(
  source: Source,
  base: string,
  head: string,
  { path, oldMode, newMode }: TreeChange,
): Promise<Replacement> {
  const onDisk = oldMode && statOf(join(source.dir, path))?.isFile() ? readFileSync(join(source.dir, path)) : undefined;
  // A file that git converts on checkout, to CRLF say, is converted again.
  const asOnDisk = onDisk !== undefined && !(await source.read(base, path))?.equals(onDisk);
  const content = newMode ? await source.read(head, path, { asOnDisk }) : undefined;
  return { path, exists: onDisk !== undefined, content, executable: newMode === "100755" };
}

/** What the trial never saw, since git ignores it: a file that a new one would overwrite, or a link on the way. */
function obstacles(dir: string, { path, kind }: TreeChange, changes: readonly TreeChange[]): Finding[] {
  if (kind !== "added") return [];
  const isRemoved = (other: string) => changes.some((change) => change.kind === "removed" && change.path === other);
  for (let part = path; part !== "."; part = dirname(part)) {
    const found = statOf(join(dir, part));
    if (found && !found.isDirectory() && !isRemoved(part)) {
      return [
        refusal(
          "path_occupied",
          path,
          `${part} exists, though the trial left it out, and is in the way of the new ${path}`,
        ),
      ];
    }
  }
  return [];
}

function statOf(path: string) {
  try {
    return lstatSync(path);
  } catch {
    return undefined;
  }
}
