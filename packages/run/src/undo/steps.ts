import { type RunReceipt, runBreaches, type UndoRecord } from "@counterfoil/receipts/internal";
import type { Entry } from "@counterfoil/snapshot/internal";
import { ancestors, type RawPath, rawPath } from "./paths.js";

/** Turns one path from what the work left there into what stood there before. */
export interface UndoStep {
  path: RawPath;
  left: Entry | null;
  wanted: Entry | null;
  /** The other end of a rename, which must be back before this one goes. */
  after?: RawPath;
}

export const isFolder = (entry: Entry | null) => entry?.type === "directory";

const folderEntry = (mode: string): Entry => ({ type: "directory", digest: null, size: 0, mode });

/** What to do, in an order in which each step finds its way clear. */
export function stepsFor(receipt: RunReceipt, record: UndoRecord, all: boolean): UndoStep[] {
  const steps = changeSteps(receipt, all);
  const involved = new Set(steps.flatMap(({ path }) => [...ancestors(path), path]));
  const folders = (list: UndoRecord["folders_added"]) =>
    list
      .map(({ path, path_base64, mode }) => ({ path: rawPath(path, path_base64), entry: folderEntry(mode) }))
      .filter(({ path }) => all || involved.has(path) || ancestors(path).some((each) => restored.has(each)));
  const restored = new Set(steps.filter(({ wanted }) => wanted && !isFolder(wanted)).map(({ path }) => path));
  const modes = steps.filter(({ left, wanted }) => isFolder(left) && isFolder(wanted));
  const files = steps.filter(({ left, wanted }) => !isFolder(left) && !isFolder(wanted));
  const opensUp = ({ wanted }: UndoStep) => wanted?.mode[1] === "7";
  const made = folders(record.folders_removed).map(
    ({ path, entry }): UndoStep => ({ path, left: null, wanted: entry }),
  );
  // A folder is made open to us, and gets its own mode once it has been filled.
  const opened = made.map((step) => (opensUp(step) ? step : { ...step, wanted: folderEntry("0700") }));
  const closed = made.filter((step) => !opensUp(step)).map((step) => ({ ...step, left: folderEntry("0700") }));
  return [
    ...modes.filter(opensUp),
    ...files.filter(({ wanted }) => !wanted),
    ...folders(record.folders_added)
      .map(({ path, entry }): UndoStep => ({ path, left: entry, wanted: null }))
      .reverse(),
    ...opened,
    ...files.filter(({ wanted }) => wanted),
    ...[...modes.filter((step) => !opensUp(step)), ...closed].sort((a, b) => b.path.length - a.path.length),
  ];
}

export function changeSteps(receipt: RunReceipt, all: boolean): UndoStep[] {
  const breached = new Set(runBreaches(receipt).map(({ path, path_base64 }) => rawPath(path, path_base64)));
  return receipt.changes.flatMap(({ path, path_base64, from, from_base64, before, after }): UndoStep[] => {
    const target = rawPath(path, path_base64);
    const goes = all || breached.has(target);
    if (from === undefined) return goes ? [{ path: target, left: after, wanted: before }] : [];
    // What was moved out of scope is moved back. What was moved into scope is restored, and its copy there stays.
    const source = rawPath(from, from_base64);
    return [
      ...(goes || breached.has(source) ? [{ path: source, left: null, wanted: before }] : []),
      ...(goes ? [{ path: target, left: after, wanted: null, after: source }] : []),
    ];
  });
}
