import { createHash } from "node:crypto";
import {
  chmodSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  renameSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import fc from "fast-check";

const path = fc.array(fc.constantFrom("a", "b", "é\n"), { minLength: 1, maxLength: 3 }).map((names) => names.join("/"));

/** Edits on few names and few contents, so that they often meet. */
export const treeEdits = fc.array(
  fc.record({
    action: fc.constantFrom("write", "write", "write", "remove", "move", "chmod", "link", "mkdir"),
    path,
    other: path,
    content: fc.constantFrom("", "one", "two", "three"),
    mode: fc.constantFrom(0o700, 0o755, 0o750),
  }),
  { maxLength: 10 },
);

export function applyEdits(root, edits) {
  const statsOf = (at) => lstatSync(join(root, at), { throwIfNoEntry: false });
  const remove = (at) => rmSync(join(root, at), { recursive: true, force: true });
  const clearWay = (at) => {
    if (dirname(at) === ".") return;
    clearWay(dirname(at));
    if (statsOf(dirname(at))?.isDirectory()) return;
    remove(dirname(at));
    mkdirSync(join(root, dirname(at)));
  };
  for (const { action, path, other, content, mode } of edits) {
    clearWay(path);
    const stats = statsOf(path);
    if (action === "chmod") {
      if (stats && !stats.isSymbolicLink()) chmodSync(join(root, path), mode);
    } else if (action === "move") {
      if (!stats || `${other}/`.startsWith(`${path}/`) || path.startsWith(`${other}/`)) continue;
      clearWay(other);
      remove(other);
      renameSync(join(root, path), join(root, other));
    } else {
      if (action !== "write" || !stats?.isFile()) remove(path);
      if (action === "write") writeFileSync(join(root, path), content);
      if (action === "link") symlinkSync(other, join(root, path));
      if (action === "mkdir") mkdirSync(join(root, path));
    }
  }
}

/** Every path beneath `root`, read in the plainest way. */
export function describeTree(root, folder = "") {
  const tree = {};
  for (const name of readdirSync(join(root, folder))) {
    const at = join(folder, name);
    const stats = lstatSync(join(root, at));
    const type = stats.isDirectory() ? "directory" : stats.isSymbolicLink() ? "symlink" : "file";
    const read = { file: readFileSync, symlink: readlinkSync }[type];
    const digest = read
      ? createHash("sha256")
          .update(read(join(root, at)))
          .digest("hex")
      : null;
    tree[at] = { type, digest, size: read ? stats.size : 0, mode: (stats.mode & 0o7777).toString(8).padStart(4, "0") };
    if (type === "directory") Object.assign(tree, describeTree(root, at));
  }
  return tree;
}
