import type { Difference } from "./compare.js";
import type { Entry } from "./entries.js";
import { baseName } from "./names.js";

/** The removal that each addition completes, where the content is the same. Like names pair first, then path order. */
export function pairRenames(sorted: Difference[]): Map<Difference, Difference> {
  const sources = new Map<Difference, Difference>();
  const taken = new Set<Difference>();
  const content = (entry: Entry | null) => `${entry?.type} ${entry?.digest}`;
  for (const nameOf of [baseName, () => ""]) {
    const waiting = new Map<string, Difference[]>();
    for (const removal of sorted.toReversed()) {
      if (removal.kind !== "removed" || !removal.before?.digest || taken.has(removal)) continue;
      // All empty files are alike, so only a name can tie two of them.
      if (removal.before.size === 0 && nameOf !== baseName) continue;
      const key = content(removal.before) + nameOf(removal.path);
      if (!waiting.get(key)?.push(removal)) waiting.set(key, [removal]);
    }
    for (const addition of sorted) {
      if (addition.kind !== "added" || sources.has(addition)) continue;
      const removal = waiting.get(content(addition.after) + nameOf(addition.path))?.pop();
      if (!removal) continue;
      sources.set(addition, removal);
      taken.add(removal);
    }
  }
  return sources;
}
