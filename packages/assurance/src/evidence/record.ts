import { existsSync } from "node:fs";
import { dirname, normalize } from "node:path";
import { type Finding, realLocation, relativeInside } from "@counterfoil/core/internal";
import {
  type ObservationReceipt,
  type PublicKey,
  readConfig,
  receiptsFolderFor,
  type VerifiedReceipt,
  verifyReceipts,
} from "@counterfoil/receipts/internal";
import { treeDigest } from "@counterfoil/snapshot/internal";
import type { RootOption } from "../files.js";
import { digestOfFiles } from "./tracked-ignored.js";

export interface RecordOptions extends RootOption {
  /** Observations then count only if one of these keys signed them. */
  keys?: readonly PublicKey[] | undefined;
  /** Lets `*.agent-run.json` files come and go without making the evidence stale. */
  ignoreAgentRuns?: boolean;
}

/** The observation receipts of a folder that verify, oldest first. */
export interface ObservationRecord {
  receipts: { path: string; receipt: ObservationReceipt; sameTree: boolean }[];
  /** Why other receipts were left out. */
  findings: Finding[];
}

export const isAgentRun = (path: string) => path.endsWith(".agent-run.json");

/** Opens and verifies a receipts folder, and matches each observation to the root as it is now. */
export async function readObservations(folder: string, options: RecordOptions = {}): Promise<ObservationRecord> {
  const { observations, findings } = await verifiedObservations(folder, options.keys);
  const isSameTree = treeMatcher(folder, options);
  const receipts: ObservationRecord["receipts"] = [];
  for (const { path, receipt } of observations) receipts.push({ path, receipt, sameTree: await isSameTree(receipt) });
  return { receipts, findings };
}

async function verifiedObservations(folder: string, keys: RecordOptions["keys"]) {
  const nothing = {
    observations: [],
    findings: [
      { code: "no_receipts", severity: "warning", message: "it holds no receipts", path: folder } satisfies Finding,
    ],
  };
  if (!existsSync(folder)) return nothing;
  const documents = new Map<VerifiedReceipt, ObservationReceipt>();
  const onReceipt = (receipt: VerifiedReceipt, document: unknown) => {
    if (receipt.kind === "observation.v1") documents.set(receipt, document as ObservationReceipt);
  };
  const verification = await verifyReceipts([folder], { keys, onReceipt });
  if (verification.findings.some(({ code }) => code === "no_receipts")) return nothing;

  const observationPaths = new Set([...documents.keys()].map(({ path }) => path));
  const faults = verification.findings
    .filter(
      ({ severity, question, path = "" }) =>
        severity === "error" && (question !== "signer" || observationPaths.has(path)),
    )
    .map(({ code, severity, message, path }) => ({ code, severity, message, path }));
  // Whatever was removed or edited may have been a refutation, so a damaged ledger vouches for nothing beside it.
  const damaged = new Set(faults.map(({ path = "" }) => dirname(normalize(path))));
  const distrust = [...damaged].map((path): Finding => {
    const message =
      "its record does not verify, so no observation in it counts; restore it, or observe into a new folder";
    return { code: "record_damaged", severity: "error", message, path };
  });
  const observations = verification.receipts.flatMap((verified) => {
    const receipt = documents.get(verified);
    return receipt && !damaged.has(dirname(normalize(verified.path))) ? { path: verified.path, receipt } : [];
  });
  return { observations, findings: [...faults, ...distrust] };
}

function treeMatcher(folder: string, { root = ".", ignoreAgentRuns }: RecordOptions) {
  const digests = new Map<string | null, string>();
  const digestWithout = async (inner: string | null) => {
    const options = {
      receiptsFolder: inner === null ? undefined : `${root}/${inner}`,
      omit: ignoreAgentRuns ? isAgentRun : undefined,
    };
    const digest = digests.get(inner) ?? (await treeDigest(root, options));
    digests.set(inner, digest);
    return digest;
  };
  const present = folderWithin(root, folder);
  return async ({ tree, receipts_folder, findings }: ObservationReceipt) => {
    if (findings.some(({ code }) => code === "tree_changed")) return false;
    const { tracked_ignored: ignored } = tree;
    if (ignored && ignored.digest !== digestOfFiles(root, ignored.paths)) return false;
    const recorded = ignoreAgentRuns ? tree.without_agent_runs : tree.digest;
    // The folder may have been moved into the tree since, as when CI downloads it.
    return recorded === (await digestWithout(receipts_folder)) || recorded === (await digestWithout(present));
  };
}

/** The project's receipts folder: `out` in its `counterfoil.json`, else `receipts` where the caller stands. */
export function receiptsFolderOf(root = "."): string {
  return receiptsFolderFor(root, readConfig(root));
}

/** A receipts folder as receipts name it: relative to the root, or null if it lies outside. */
export function folderWithin(root: string, folder: string): string | null {
  return relativeInside(realLocation(root), realLocation(folder)) ?? null;
}
