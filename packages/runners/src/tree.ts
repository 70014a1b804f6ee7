import { decodeText } from "@counterfoil/core/internal";
import { parse } from "smol-toml";
import type { Tree } from "./runner.js";

/** Empty where the tree has no such file. */
export async function readText(tree: Tree, path: string): Promise<string> {
  return decodeText((await tree.read(path)) ?? new Uint8Array());
}

/** The part of a tree that lies in a folder. */
export function subtree(tree: Tree, folder: string): Tree {
  if (folder === ".") return tree;
  const prefix = `${folder}/`;
  return {
    paths: tree.paths.filter((path) => path.startsWith(prefix)).map((path) => path.slice(prefix.length)),
    read: (path) => tree.read(prefix + path),
  };
}

/** The value at a path of keys in a TOML document. Throws if the text is not TOML. */
export function tomlValues(text: string, ...paths: string[]): unknown[] {
  const document: unknown = parse(text, { integersAsBigInt: "asNeeded" });
  return paths.map((path) => path.split(".").reduce((value, key) => Object(value)[key], document));
}
