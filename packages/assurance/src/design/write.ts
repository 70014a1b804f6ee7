import { lstatSync, mkdirSync } from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";
import { couldNot, readBounded, realLocation } from "@counterfoil/core/internal";
import writeFileAtomic from "write-file-atomic";
import type { Diagnostic } from "../document/model.js";
import { sortedJson } from "../document/serialize.js";
import { AssuranceError } from "../failure.js";
import { MAX_DOCUMENT_BYTES } from "../files.js";
import { SPEC_SUFFIX } from "../open.js";
import type { Adequacy } from "./adequacy.js";
import { inventoryRepository } from "./inventory.js";
import { type ProposeOptions, proposeAssuranceSpec, SUBJECT_SUFFIX } from "./propose.js";

export function writeText(path: string, text: string | Buffer): void {
  try {
    mkdirSync(dirname(path), { recursive: true });
    writeFileAtomic.sync(path, text);
  } catch (error) {
    throw couldNot(`write ${path}`, error);
  }
}

export const isTaken = (path: string) => lstatSync(path, { throwIfNoEntry: false }) !== undefined;

export interface WriteProposalOptions
  extends Pick<ProposeOptions, "assuranceSpecId" | "title" | "author" | "citations"> {
  /** The repository to inventory. The subject's path is recorded relative to it, else to the working folder. */
  repo?: string | undefined;
  /** Default: beside the ProductSpec. */
  out?: string | undefined;
  inventoryOut?: string | undefined;
  /** Replace an existing spec. */
  force?: boolean | undefined;
}

export type WrittenProposal =
  { ok: true; output: string; adequacy: Adequacy; warnings: Diagnostic[] } | { ok: false; diagnostics: Diagnostic[] };

/** `proposeAssuranceSpec`, from a file to a file. */
export function writeProposal(path: string, options: WriteProposalOptions = {}): WrittenProposal {
  const { repo, out, inventoryOut, force, ...names } = options;
  const proposal = proposeAssuranceSpec({
    ...names,
    productSpecMarkdown: readBounded(path, MAX_DOCUMENT_BYTES),
    productSpecPath: relative(realLocation(repo ?? "."), join(realLocation(dirname(path)), basename(path))),
    repositoryInventory: repo === undefined ? undefined : inventoryRepository(repo),
  });
  if (!proposal.ok) return proposal;

  const output = out ?? path.slice(0, -SUBJECT_SUFFIX.length) + SPEC_SUFFIX;
  const targets = inventoryOut === undefined ? [output] : [output, inventoryOut];
  if (new Set([path, ...targets].map(realLocation)).size <= targets.length) {
    throw new AssuranceError(
      "invalid_argument",
      "the ProductSpec, the proposal and the inventory each need a file of their own",
    );
  }
  if (!force && isTaken(output)) {
    const message = `${output} exists; "counterfoil spec rebind" updates it and keeps its design, and --force replaces it`;
    throw new AssuranceError("output_exists", message, { path: output });
  }
  writeText(output, proposal.markdown);
  if (inventoryOut !== undefined)
    writeText(inventoryOut, sortedJson(proposal.document.environments.repository_inventory));
  return { ok: true, output: resolve(output), adequacy: proposal.adequacy, warnings: proposal.warnings };
}

/** The inventory as the CLI and the MCP server give it. With `out`, it is also saved there. */
export function reportInventory(
  folder: string,
  { out, confineTo }: { out?: string | undefined; confineTo?: string } = {},
) {
  const inventory = inventoryRepository(folder, { confineTo });
  if (out !== undefined) writeText(out, sortedJson(inventory));
  return { ...inventory, candidates_not_proof: true };
}
