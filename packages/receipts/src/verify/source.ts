import { statSync } from "node:fs";
import { join } from "node:path";
import { CounterfoilError } from "@counterfoil/core";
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
    async matchTree(recorded, receiptsFolder) {
      if (recorded === null) return NO_SOURCE;
      const { treeDigest } = await import("@counterfoil/snapshot");
      const present =
        digests.get(receiptsFolder) ??
        (await treeDigest(dir, { receiptsFolder: receiptsFolder === null ? undefined : join(dir, receiptsFolder) }));
      digests.set(receiptsFolder, present);
      if (present === recorded) return { answer: "pass" };
      const message = `the source has moved on: it ended on the tree ${recorded.slice(0, 12)}, and ${dir} is now ${present.slice(0, 12)}`;
      return { answer: "stale", message };
    },
  };
}

export async function examineSource({ receipt, content }: Examined, source: Source, audit: Audit): Promise<void> {
  if (!content) return;
  const match = (await content.kind.receipt?.against?.(content.document, source)) ?? NO_SOURCE;
  receipt.source = match.answer;
  if (match.answer === "pass") return;
  audit.findings.push(recordFinding("source", `source_${match.answer}`, receipt.path, match.message));
}
