// Acceptances are kept in the user's state folder. In the project, a change could bring its own.
import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { couldNot, ensureUserFolder, replaceFile, sha256Hex, userFolderPath } from "@counterfoil/core/internal";
import { type Acceptance, acceptanceSchema, parseDocument } from "@counterfoil/receipts/internal";

const partsFor = (project: string) => ["accepted", sha256Hex(project)];

function filesFor(project: string): [path: string, acceptance: Acceptance][] {
  const folder = userFolderPath("state", ...partsFor(project));
  const names = existsSync(folder) ? readdirSync(folder).filter((name) => name.endsWith(".json")) : [];
  return names.flatMap((name) => {
    // One that is damaged accepts nothing, and its finding shows again.
    const parsed = parseDocument(acceptanceSchema, readFileSync(join(folder, name)));
    return parsed.ok ? [[join(folder, name), parsed.value]] : [];
  });
}

/** `project` is the real path of the project's folder. */
export const storedAcceptances = (project: string): Acceptance[] => filesFor(project).map(([, each]) => each);

export function storeAcceptance(project: string, acceptance: Acceptance): void {
  const path = join(ensureUserFolder("state", ...partsFor(project)), `${sha256Hex(acceptance.marks.join())}.json`);
  try {
    replaceFile(path, `${JSON.stringify(acceptance, null, 2)}\n`);
  } catch (error) {
    throw couldNot(`write ${path}`, error);
  }
}

/** Removes each acceptance that covers one of these marks, and returns how many there were. */
export function dropAcceptances(project: string, marks: readonly string[]): number {
  const wanted = new Set(marks);
  const dropped = filesFor(project).filter(([, each]) => each.marks.some((mark) => wanted.has(mark)));
  for (const [path] of dropped) rmSync(path);
  return dropped.length;
}
