import { existsSync, mkdirSync } from "node:fs";
import {
  CounterfoilError,
  couldNot,
  realLocation,
  relativeInside,
  UsageError,
  userFolderPath,
} from "@counterfoil/core/internal";
import { requireBubblewrap } from "./bubblewrap.js";
import type { Confinement, ConfineOptions } from "./confinement.js";

const READS_AND_SOCKETS = {
  code: "confinement_partial",
  message:
    "Writes were confined. The command could still read what the user can, and reach Unix sockets, whose servers can act for it.",
};
export const NETWORK_OPEN = { code: "network_open", message: "The network was not cut." };

/**
 * Checks, before any work starts, that confinement is possible. Undefined if it was not asked for.
 * The caller adds the command's own folder to `writable`. Throws `program_not_found` or `not_permitted`.
 */
export function prepareConfinement(
  { confine, noNetwork = false, allowWrite = [] }: ConfineOptions,
  protect: { receipts?: string; key?: string } = {},
): Confinement | undefined {
  if (!confine && !noNetwork) {
    if (allowWrite.length > 0) throw new UsageError("usage", "--allow-write means nothing without --confine");
    return undefined;
  }
  requireBubblewrap(!noNetwork);
  const { writable, hidden } = reachOf(allowWrite, protect.key);
  const needsGuard = (folder: string) =>
    existsSync(folder) || writable.some((each) => relativeInside(each, realLocation(folder)) !== undefined);
  return {
    writable,
    readOnly: protect.receipts !== undefined && needsGuard(protect.receipts) ? [created(protect.receipts)] : [],
    hidden,
    network: !noNetwork,
    limitations: [READS_AND_SOCKETS, ...(noNetwork ? [] : [NETWORK_OPEN])],
  };
}

/** The paths that the user has opened, and those of ours that must stay out of sight. */
export function reachOf(allowWrite: readonly string[], key?: string): Pick<Confinement, "writable" | "hidden"> {
  const missing = allowWrite.find((path) => !existsSync(path));
  if (missing !== undefined) {
    throw new CounterfoilError(
      "file_not_found",
      `--allow-write names ${missing}, which does not exist; create it first`,
    );
  }
  // What is absent cannot be guarded, and the command could then create it.
  const ours = (["cache", "state"] as const).flatMap((kind) => {
    try {
      return [created(userFolderPath(kind), 0o700)];
    } catch {
      return [];
    }
  });
  return {
    writable: allowWrite.map(realLocation),
    hidden: [...ours, ...(key === undefined ? [] : [realLocation(key)])],
  };
}

function created(folder: string, mode?: number): string {
  try {
    mkdirSync(folder, { recursive: true, mode });
  } catch (error) {
    throw couldNot(`create ${folder}`, error);
  }
  return realLocation(folder);
}
