// What a file has beside its bytes and mode: an owner, a group and extended attributes. A file that was put back would
// lack them, and no receipt holds them, so they are noted beside the undo data.
import { existsSync, lchownSync, lstatSync, readFileSync, writeFileSync } from "node:fs";
import { CounterfoilError, isJsonObject, parseJson, sha256Hex, userFolderPath } from "@counterfoil/core/internal";
import { handsDownList, readAttributes, writeAttributes } from "@counterfoil/snapshot/internal";
import { ancestors, type RawPath } from "./paths.js";
import { UNDO_FOLDER } from "./store.js";

/** By path, which is "" for the root. `owners` holds `UID:GID`, unless a new file of ours would have them anyway. */
export type Belongings = Record<"owners" | "attributes", Map<RawPath, string>>;

const fileFor = (root: string, treeDigest: string, kind: keyof Belongings) =>
  userFolderPath("state", UNDO_FOLDER, `${sha256Hex(`${treeDigest} ${root}`)}.${kind}`);

/** A folder must be listed before what it holds. */
export function keepBelongings(root: string, treeDigest: string, locations: readonly (string | Buffer)[]): void {
  const start = Buffer.byteLength(root) + 1;
  const ours = `${process.geteuid?.()}:${process.getegid?.()}`;
  const found = readAttributes(locations);
  const belongings: Belongings = { owners: new Map(), attributes: new Map() };
  for (const [index, location] of locations.entries()) {
    const path = Buffer.from(location).toString("latin1", start);
    const [owner, attributes] = [ownerOf(location), found.get(index)];
    // A folder may hand its group down.
    const isUsual = owner === ours && !belongings.owners.has(path.slice(0, Math.max(0, path.lastIndexOf("/"))));
    if (owner && !isUsual) belongings.owners.set(path, owner);
    if (attributes) belongings.attributes.set(path, attributes);
  }
  for (const kind of ["owners", "attributes"] as const) {
    const [file, notes] = [fileFor(root, treeDigest, kind), belongings[kind]];
    if (notes.size > 0 || existsSync(file))
      writeFileSync(file, JSON.stringify(Object.fromEntries(notes)), { mode: 0o600 });
  }
}

function ownerOf(location: string | Buffer): string | undefined {
  try {
    const { uid, gid } = lstatSync(location);
    return `${uid}:${gid}`;
  } catch {
    // A file that cannot be examined cannot be restored, so its owner is not needed.
    return undefined;
  }
}

export function readBelongings(root: string, treeDigest: string | null): Belongings {
  const read = (kind: keyof Belongings) => {
    const file = treeDigest !== null && fileFor(root, treeDigest, kind);
    const parsed = file && existsSync(file) ? parseJson(readFileSync(file)) : undefined;
    const notes = parsed?.ok && isJsonObject(parsed.value) ? Object.entries(parsed.value) : [];
    return new Map(notes.map(([path, note]) => [path, String(note)]));
  };
  return { owners: read("owners"), attributes: read("attributes") };
}

/** Gives a draft the owner that was noted for `path`. Only root can give a file away, or to a group that it is not in. */
export function restoreOwner(draft: string | Buffer, path: RawPath, { owners }: Belongings): void {
  const [, uid, gid] = /^(\d+):(\d+)$/.exec(owners.get(path) ?? "") ?? [];
  if (uid === undefined) return;
  if (process.geteuid?.() === 0) lchownSync(draft, Number(uid), Number(gid));
  else if (process.getgroups?.().includes(Number(gid))) lchownSync(draft, -1, Number(gid));
}

/** Call this after `restoreOwner`, which clears a capability. Throws `attributes_not_kept`. */
export function restoreAttributes(draft: string | Buffer, path: RawPath, { attributes }: Belongings): void {
  const noted = attributes.get(path);
  const mayInherit = ["", ...ancestors(path)].some((folder) => handsDownList(attributes.get(folder) ?? ""));
  const cause = (noted !== undefined || mayInherit) && writeAttributes(draft, noted ?? "");
  if (cause)
    throw new CounterfoilError("attributes_not_kept", `left as it is: its attributes could not be set (${cause})`);
}
