import { relativeInside } from "@counterfoil/core/internal";
import type { TreeObservation } from "../observe.js";

export const pathsChanged = ({ diff }: TreeObservation) =>
  new Set(diff?.changes.flatMap(({ path, from }) => (from === undefined ? [path] : [path, from])));

/** Leaves unjudged the changes under `folder` that `picks` selects. It is given paths relative to `folder`. */
export function leaveOut(seen: TreeObservation, folder: string, picks: (path: string) => boolean): TreeObservation {
  const { diff } = seen;
  const isOut = (path: string | undefined) => {
    const inside = path === undefined ? undefined : relativeInside(`/${folder}`, `/${path}`);
    return inside !== undefined && picks(inside);
  };
  if (!diff || folder.startsWith("../")) return seen;
  const changes = diff.changes.flatMap((change): typeof diff.changes => {
    const { from, from_base64, ...rest } = change;
    if (from === undefined || isOut(from) === isOut(change.path)) return isOut(change.path) ? [] : [change];
    // A file moved into or out of the part that is left out, so only one end of the move counts.
    if (isOut(from)) return [{ ...rest, kind: "added", before: null }];
    const source = { path: from, ...(from_base64 && { path_base64: from_base64 }) };
    return [{ ...source, kind: "removed", before: change.before, after: null }];
  });
  const count = diff.changes.length - changes.length;
  const noted = count > 0 ? [{ path: folder || ".", reason: "ignored" as const, count }] : [];
  const apart = { code: "worktree_judged_apart", message: `${folder} is a git worktree, and a root of its own.` };
  return {
    ...seen,
    diff: {
      ...diff,
      changes,
      folders: diff.folders.filter(({ path }) => !isOut(path)),
      noted: [...diff.noted, ...noted],
    },
    findings: seen.findings.filter(({ path }) => !isOut(path)),
    limitations: [...seen.limitations, ...(count > 0 && folder !== "" ? [apart] : [])],
  };
}
