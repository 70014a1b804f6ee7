import type { RepositoryInventory } from "../document/model.js";
import { sortedJson } from "../document/serialize.js";
import { digestOf } from "../files.js";

export function sealInventory(facts: Omit<RepositoryInventory, "inventory_digest">): RepositoryInventory {
  return { ...facts, inventory_digest: digestOf(sortedJson(facts)) };
}

export function emptyInventory(state: RepositoryInventory["state"], label: string, cause: string): RepositoryInventory {
  return sealInventory({
    state,
    repository_label: label,
    tracked_file_count: 0,
    candidate_artifact_refs: [],
    declared_scripts: [],
    truncated: false,
    diagnostics: [cause],
  });
}
