import { existsSync, mkdirSync } from "node:fs";
import {
  CounterfoilError,
  couldNot,
  type Limitation,
  realLocation,
  relativeInside,
  UsageError,
  userFolderPath,
} from "@counterfoil/core";
import { requireSandbox } from "./sandbox.js";

export interface ConfineOptions {
  /** Lets the command write only to its own folder, a private temporary one, and `allowWrite`. Needs bubblewrap. */
  confine?: boolean;
  /** Confines it, and cuts the network too. */
  noNetwork?: boolean;
  allowWrite?: readonly string[];
}

/** What a confined command may reach. Paths are real and absolute. */
export interface Confinement {
  writable: string[];
  /** Stays read-only even inside a writable folder. */
  readOnly: string[];
  /** Cannot be read either. */
  hidden: string[];
  network: boolean;
  /** For the receipt: what this does not stop. */
  limitations: Limitation[];
}

const READS_AND_SOCKETS = {
  code: "confinement_partial",
  message:
    "Writes were confined. The command could still read what the user can, and reach Unix sockets, whose servers can act for it.",
};
const NETWORK_OPEN = { code: "network_open", message: "The network was not cut." };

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
  requireSandbox(!noNetwork);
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
  const writable = allowWrite.map(realLocation);
  const needsGuard = (folder: string) =>
    existsSync(folder) || writable.some((each) => relativeInside(each, realLocation(folder)) !== undefined);
  return {
    writable,
    readOnly: protect.receipts !== undefined && needsGuard(protect.receipts) ? [created(protect.receipts)] : [],
    hidden: [...ours, ...(protect.key === undefined ? [] : [realLocation(protect.key)])],
    network: !noNetwork,
    limitations: [READS_AND_SOCKETS, ...(noNetwork ? [] : [NETWORK_OPEN])],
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
