import { statSync } from "node:fs";
import { join } from "node:path";
import { CounterfoilError, isJsonObject } from "@counterfoil/core/internal";
import type { TrackedIgnored } from "@counterfoil/snapshot/internal";
import type { Source, SourceMatch } from "../kinds/kind.js";
import { type Audit, type Examined, recordFinding } from "./model.js";

const NO_SOURCE: SourceMatch = { answer: "unknown", message: "it records no digest of the source to compare" };

export function openSource(dir: string): Source {
  if (!statSync(dir, { throwIfNoEntry: false })?.isDirectory()) {
    throw new CounterfoilError("file_not_found", `could not read the source: ${dir} is not a folder`);
  }
  const digests = new Map<string | null, string>();
  return {
    dir,
    async matchTree(recorded, receiptsFolder, trackedIgnored) {
      if (recorded === null) return NO_SOURCE;
      const { treeDigest } = await import("@counterfoil/snapshot/internal");
      const ours = receiptsFolder === null ? undefined : join(dir, receiptsFolder);
      const present = digests.get(receiptsFolder) ?? (await treeDigest(dir, { receiptsFolder: ours }));
      digests.set(receiptsFolder, present);
      if (present === recorded) return matchTrackedIgnored(dir, trackedIgnored, ours);
      const message = `the source has moved on: it ended on the tree ${recorded.slice(0, 12)}, and ${dir} is now ${present.slice(0, 12)}`;
      return { answer: "stale", message };
    },
  };
}

async function matchTrackedIgnored(dir: string, recorded: unknown, ours: string | undefined): Promise<SourceMatch> {
  if (recorded === undefined) return { answer: "pass" };
  if (!Array.isArray(recorded) || !recorded.every(isTrackedIgnored)) {
    return { answer: "unknown", message: "its list of tracked files that a .gitignore names is malformed" };
  }
  const { movedTrackedIgnored } = await import("@counterfoil/snapshot/internal");
  const moved = await movedTrackedIgnored(dir, recorded, ours);
  if (moved === undefined) return { answer: "pass" };
  return { answer: "stale", message: `the source has moved on: ${moved}, which git tracks, has changed` };
}

function isTrackedIgnored(file: unknown): file is TrackedIgnored {
  if (!isJsonObject(file)) return false;
  const { path, path_base64 = "", content } = file;
  return (
    typeof path === "string" && typeof path_base64 === "string" && (content === null || typeof content === "string")
  );
}

export async function examineSource({ receipt, content }: Examined, source: Source, audit: Audit): Promise<void> {
  if (!content) return;
  const match = (await content.kind.receipt?.against?.(content.document, source)) ?? NO_SOURCE;
  receipt.source = match.answer;
  if (match.answer === "pass") return;
  audit.findings.push(recordFinding("source", `source_${match.answer}`, receipt.path, match.message));
}
