import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { shell, time } from "./harness.mjs";

const FILES_PER_FOLDER = 50;

/** Files of 200 to 2,300 bytes, 1,250 on average, each unlike the others, two folders deep. */
export function buildTree(root, files) {
  for (let index = 0; index < files; index++) {
    const group = Math.floor(index / FILES_PER_FOLDER);
    const folder = join(root, `package${Math.floor(group / 50)}`, `module${group % 50}`);
    if (index % FILES_PER_FOLDER === 0) mkdirSync(folder, { recursive: true });
    const text = Buffer.alloc(200 + ((index * 7919) % 2101), `export const value = ${index};\n`);
    writeFileSync(join(folder, `file${index % FILES_PER_FOLDER}.ts`), text);
  }
  // Writing back to the disk must not compete with what is measured.
  time({ argv: shell("sync; sleep 2") });
  return root;
}

export function clearCache() {
  rmSync(join(process.env.XDG_CACHE_HOME, "counterfoil"), { recursive: true, force: true });
}

export const EDIT_ONE_FILE = [
  "--declare",
  "package0/module0/file0.ts",
  "--",
  ...shell("echo >> package0/module0/file0.ts"),
];
