import { statSync } from "node:fs";
import { basename, resolve } from "node:path";
import { isJsonObject, parseJson, realLocation, relativeInside } from "@counterfoil/core/internal";
import { Git } from "@counterfoil/exec";
import type { RepositoryInventory } from "../document/model.js";
import { emptyInventory, sealInventory } from "./inventory-record.js";

const LIMITS = { candidates: 400, manifests: 250, manifestBytes: 512_000, scripts: 2000 };

const LOOKS_LIKE_A_TEST = [
  /(^|\/)(tests?|specs?|e2e)(\/|$)/,
  /(^|[/.])(test|spec|e2e)\.([cm]?[jt]sx?|py|rs|go|swift|kt|java|sh)$/,
  /(^|\/)(playwright|vitest|jest|cypress|maestro|pytest|tox)\.[^/]*$/,
];

interface TrackedFile {
  path: string;
  object: string;
  size: number;
}

export interface InventoryOptions {
  /** If the repository reaches above this folder, only the given folder's part of it is listed. */
  confineTo?: string;
}

/** Lists the tests and scripts in the last commit of the repository around a folder. It runs none of them. */
export function inventoryRepository(folder: string, { confineTo }: InventoryOptions = {}): RepositoryInventory {
  const empty = (state: RepositoryInventory["state"], cause: string) => emptyInventory(state, labelOf(folder), cause);
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory())
    return empty("unavailable", "repository_unavailable");
  if (!new Git(folder).askSync(["rev-parse", "--git-dir"])) return empty("not_git", "repository_not_git");
  const repository = new Git(folder).askSync(["rev-parse", "--show-toplevel"])?.toString().replace(/\n$/, "");
  if (!repository) return empty("unavailable", "repository_root_unavailable");
  const reachesOut = confineTo !== undefined && relativeInside(realLocation(confineTo), repository) === undefined;
  const top = reachesOut ? folder : repository;

  const [head, tree] = new Git(top).askSync(["rev-parse", "HEAD", "HEAD^{tree}"])?.toString().split("\n") ?? [];
  const listing = head && new Git(top).askSync(["ls-tree", "-r", "-l", "-z", head]);
  const changes = listing && new Git(top).askSync(["status", "--porcelain", "--untracked-files=no", "--", "."]);
  if (!listing || !changes) return emptyInventory("unavailable", labelOf(top), "repository_snapshot_unavailable");

  const files = trackedFiles(listing);
  const paths = files.map(({ path }) => path);
  const candidates = paths.filter((path) => LOOKS_LIKE_A_TEST.some((pattern) => pattern.test(path.toLowerCase())));
  const manifests = files.filter(({ path }) => basename(path) === "package.json");
  const { scripts, hasInvalid } = readScripts(top, manifests.slice(0, LIMITS.manifests));
  const cuts = {
    candidate_artifact_inventory_truncated: candidates.length > LIMITS.candidates,
    package_manifest_inventory_truncated: manifests.length > LIMITS.manifests,
    declared_script_inventory_truncated: scripts.length > LIMITS.scripts,
  };
  const notes = Object.entries({
    ...cuts,
    package_manifest_invalid_json: hasInvalid,
    repository_dirty: changes.length > 0,
    repository_candidates_unmapped: candidates.length + scripts.length > 0,
  });
  return sealInventory({
    state: changes.length > 0 ? "dirty" : "clean",
    repository_label: labelOf(top),
    head,
    tree,
    tracked_file_count: files.length,
    candidate_artifact_refs: candidates.slice(0, LIMITS.candidates),
    declared_scripts: scripts.slice(0, LIMITS.scripts),
    truncated: Object.values(cuts).includes(true),
    diagnostics: notes.flatMap(([code, applies]) => (applies ? code : [])).sort(),
  });
}

const labelOf = (folder: string) => basename(resolve(folder)) || "repository";

function trackedFiles(listing: Buffer): TrackedFile[] {
  const entries = listing.toString().matchAll(/\d+ \w+ (\w+) +(\S+)\t([^\0]+)\0/g);
  const files = Array.from(entries, ([, object = "", size, path = ""]) => ({ path, object, size: Number(size) }));
  return files.sort((a, b) => (a.path < b.path ? -1 : 1));
}

function readScripts(top: string, manifests: TrackedFile[]) {
  const readable = manifests.filter(({ size }) => size <= LIMITS.manifestBytes);
  // With an empty format, each blob comes between two line feeds.
  const blobs = new Git(top).askSync(["cat-file", "--batch="], readable.map(({ object }) => `${object}\n`).join(""));
  let offset = 1;
  let hasInvalid = false;
  const scripts = readable.flatMap(({ path, size }) => {
    const parsed = parseJson(blobs?.subarray(offset, offset + size) ?? "");
    offset += size + 2;
    hasInvalid ||= !parsed.ok;
    const declared = parsed.ok && isJsonObject(parsed.value) ? parsed.value.scripts : undefined;
    return Object.entries(isJsonObject(declared) ? declared : {}).flatMap(([name, command]) =>
      name !== "" && typeof command === "string" && command.trim() !== "" ? { manifest_path: path, name, command } : [],
    );
  });
  const { compare } = new Intl.Collator("en");
  scripts.sort((a, b) => compare(a.manifest_path, b.manifest_path) || compare(a.name, b.name));
  return { scripts, hasInvalid };
}
