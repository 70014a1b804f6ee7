import { posix } from "node:path";
import { parsePatch } from "@counterfoil/patch";
import type { Obligation } from "../document/model.js";
import { type Bench, isAtOrUnder } from "./bench.js";

/** The `kind` of a falsifier that nobody has to write. */
export const PLANTED = "planted_mutant";

/** Why an obligation could not be put to the test. */
export interface Obstacle {
  cause: string;
  message: string;
}

/** A tree that holds the fault, or the same tree and a file for the oracle to read in place of its good input. */
export type Falsified = { tree: string; fixture?: string } | Obstacle;

export const treePath = (ref: string) => posix.normalize(ref).replace(/\/$/, "");
export async function falsify(
  bench: Bench,
  falsifier: NonNullable<Obligation["falsifier"]>,
  oracle: string,
): Promise<Falsified> {
  const { source, tree, project } = bench;
  const ref = treePath(falsifier.ref);
  const files = project.paths.filter((path) => isAtOrUnder(path, ref));
  if (files.length === 0)
    return { cause: "falsifier_missing", message: `the falsifier ${ref} is missing, or git ignores it` };

  const isFile = files[0] === ref;
  if (isFile && !/patch/.test(falsifier.kind) && !/\.(patch|diff)$/.test(ref)) return { tree, fixture: ref };
  const falsified = isFile ? await applyPatch(bench, ref) : await layOver(bench, ref, files);
  if ("cause" in falsified) return falsified;

  const changed = (await source.changes(tree, falsified.tree)).map(({ path }) => path);
  if (changed.length === 0) return { cause: "falsifier_unusable", message: `the falsifier ${ref} changes nothing` };
  if (!changed.some((path) => isAtOrUnder(path, oracle))) return falsified;
  return {
    cause: "falsifier_changes_oracle",
    message: `the falsifier ${ref} edits the oracle itself; make it break the product`,
  };
}

async function applyPatch({ source, tree }: Bench, ref: string): Promise<Falsified> {
  const patch = parsePatch((await source.read(tree, ref)) ?? "");
  const applied = patch.ok ? await source.apply(tree, patch.files) : { ...patch, ok: false as const };
  if (applied.ok) return { tree: applied.tree };
  return {
    cause: "falsifier_unusable",
    message: `the falsifier ${ref} does not apply: ${applied.findings[0]?.message}`,
  };
}

/** A folder's files take the place of those with the same path from the root. */
async function layOver({ source, tree }: Bench, folder: string, files: string[]): Promise<Falsified> {
  const contents: [string, Uint8Array | null][] = [];
  for (const path of files) contents.push([path.slice(folder.length + 1), (await source.read(tree, path)) ?? null]);
  return { tree: await source.overlay(tree, Object.fromEntries(contents)) };
}
