// An open change proposes scenarios, repeats those of each requirement that it rewrites, and removes others.
import type { Criterion, Spec } from "../../model.js";

const CHANGE = /(?<=(?:^|\/)openspec\/)changes\/[^/]+\//;

/** Where a spec will lie once its change has shipped. */
export const shippedPath = (path: string) => path.replace(CHANGE, "");

/** Whether a file's criteria are only proposed so far. */
export const isPending = (path: string) => CHANGE.test(path);

export interface Overlap {
  /** Scenarios of a change that have shipped under the same name. Until the change ships, the old words hold. */
  repeated: Set<Criterion>;
  /** Shipped scenarios that a change removes, each with that change's file. */
  leaving: Map<Criterion, string>;
}

export function overlapOf(specs: readonly Spec[]): Overlap {
  const byPath = new Map(specs.map((spec) => [spec.path, spec]));
  const overlap: Overlap = { repeated: new Set(), leaving: new Map() };
  for (const { path, criteria, removes } of specs.filter((spec) => isPending(spec.path))) {
    for (const shipped of byPath.get(shippedPath(path))?.criteria ?? []) {
      // The change may rename the requirement too.
      const repeats = criteria.filter(
        ({ id, group, text }) => id === shipped.id && (group === shipped.group || text === shipped.text),
      );
      for (const each of repeats) overlap.repeated.add(each);
      if (removes.includes(shipped.group ?? "") && repeats.length === 0) overlap.leaving.set(shipped, path);
    }
  }
  return overlap;
}
