// Git's own commands would take three processes and a whole index to change one file of a tree, and a check or a
// grading derives several trees. So only the folders on the way to that file are written anew, as loose objects.
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, renameSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { deflateSync } from "node:zlib";
import { couldNot, groupBy } from "@counterfoil/core/internal";

/** A file in a tree. `name` runs from the repository's top, one character per byte. */
export interface TreeEntry {
  name: string;
  mode: string;
  id: string;
}

export const ABSENT = "000000";
const FOLDER = "40000";

export interface Objects {
  read(id: string): Promise<Buffer>;
  write(type: "blob" | "tree" | "commit", body: Uint8Array): string;
}

/** Returns the object's id. Another process may be writing the same one. */
export function writeObject(folder: string, format: string, type: string, body: Uint8Array): string {
  const whole = Buffer.concat([Buffer.from(`${type} ${body.length}\0`), body]);
  const id = createHash(format).update(whole).digest("hex");
  const path = join(folder, id.slice(0, 2), id.slice(2));
  try {
    if (existsSync(path)) return id;
    const draft = join(dirname(path), `tmp_obj_${process.pid}`);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(draft, deflateSync(whole, { level: 1 }));
    renameSync(draft, path);
    return id;
  } catch (error) {
    throw couldNot(`write to ${folder}`, error);
  }
}

/** `tree` with these entries set, or removed. A file takes the place of a folder of its name, and a folder of a file. */
export async function editTree(objects: Objects, tree: string, edits: readonly TreeEntry[]): Promise<string> {
  return (await editFolder(objects, tree, edits)) ?? objects.write("tree", Buffer.alloc(0));
}

/** Undefined for a folder that holds nothing. */
async function editFolder(objects: Objects, id: string | undefined, edits: readonly TreeEntry[]) {
  const held = new Map(id === undefined ? [] : entriesIn(await objects.read(id), id.length / 2));
  for (const [name, own] of groupBy(edits, (edit) => edit.name.split("/", 1)[0] ?? "")) {
    const inner = own.flatMap((edit) =>
      edit.name === name ? [] : { ...edit, name: edit.name.slice(name.length + 1) },
    );
    const direct = own.findLast((edit) => edit.name === name);
    if (direct && direct.mode !== ABSENT) held.set(name, direct);
    else if (direct && held.get(name)?.mode !== FOLDER) held.delete(name);
    const folder = held.get(name)?.mode === FOLDER ? held.get(name)?.id : undefined;
    if (!inner.some(({ mode }) => folder !== undefined || mode !== ABSENT)) continue;
    const edited = await editFolder(objects, folder, inner);
    if (edited === undefined) held.delete(name);
    else held.set(name, { name, mode: FOLDER, id: edited });
  }
  const sortKey = ({ name, mode }: TreeEntry) => (mode === FOLDER ? `${name}/` : name);
  const sorted = [...held.values()].sort((a, b) => (sortKey(a) < sortKey(b) ? -1 : 1));
  const parts = sorted.flatMap((each) => [
    Buffer.from(`${each.mode} ${each.name}\0`, "latin1"),
    Buffer.from(each.id, "hex"),
  ]);
  return held.size > 0 ? objects.write("tree", Buffer.concat(parts)) : undefined;
}

function* entriesIn(tree: Buffer, idBytes: number): Generator<[string, TreeEntry]> {
  for (let at = 0; at < tree.length; ) {
    const [space, end] = [tree.indexOf(" ", at), tree.indexOf(0, at)];
    // Some old tools wrote a folder's mode with a zero before it.
    const [mode, name] = [
      tree.toString("latin1", at, space).replace(/^0/, ""),
      tree.toString("latin1", space + 1, end),
    ];
    at = end + 1 + idBytes;
    yield [name, { name, mode, id: tree.toString("hex", end + 1, at) }];
  }
}
