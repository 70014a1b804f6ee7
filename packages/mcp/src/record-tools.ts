import { existsSync } from "node:fs";
import { relative, resolve } from "node:path";
import { getUnprovenCriteria, readInside, readObservations } from "@counterfoil/assurance/internal";
import { errorCode, isJsonObject, relativeInside, resolveInside } from "@counterfoil/core/internal";
import { parseConfig, receiptsFolderFor, type VerifiedReceipt, verifyReceipts } from "@counterfoil/receipts/internal";
import { begunScope } from "@counterfoil/run/internal";
import { createMatcher, createScope, splitPatterns } from "@counterfoil/scope/internal";
import { fromRoot } from "./spec-tools.js";
import { defineTool, type Tool } from "./tool.js";

const MAX_LISTED = 200;
const CONFIG = "counterfoil.json";

const configOf = (root: string) =>
  existsSync(resolve(root, CONFIG)) ? parseConfig(readInside(root, CONFIG).bytes, CONFIG) : {};
const receiptsAt = (root: string, path: string | undefined) =>
  resolveInside(root, path ?? receiptsFolderFor(".", configOf(root)));

async function listReceipts(root: string, path: string | undefined) {
  const details = new Map<VerifiedReceipt, unknown>();
  const onReceipt = (receipt: VerifiedReceipt, document: unknown) =>
    details.set(receipt, isJsonObject(document) ? document.detail : undefined);
  const folder = receiptsAt(root, path);
  const verification = await verifyReceipts([folder], { onReceipt }).catch((error: unknown) => {
    if (path !== undefined || errorCode(error) !== "file_not_found") throw error;
  });
  const all = verification?.receipts ?? [];
  const receipts = all.slice(-MAX_LISTED).map((receipt) => ({
    path: relative(root, receipt.path),
    kind: receipt.kind,
    status: receipt.status,
    detail: details.get(receipt) ?? null,
    intact: receipt.shape === "pass" && receipt.integrity !== "fail",
  }));
  return { receipts, count: all.length, truncated: all.length > MAX_LISTED };
}

function checkPath(root: string, path: string, declare: string | undefined, deny: string | undefined) {
  const inForce = begunScope(root) ?? configOf(root);
  const rules = {
    declare: declare === undefined ? (inForce.declare ?? null) : splitPatterns([declare]),
    deny: [...(inForce.deny ?? []), ...splitPatterns([deny ?? ""])],
    ignore: inForce.ignore ?? [],
  };
  const { judge, promised } = createScope(rules);
  // A write through a link lands on its target, and that is where the change will be seen.
  const target = relativeInside(root, resolveInside(root, path)) || ".";
  const judgement = judge(target) === "undeclared" && createMatcher(rules.ignore)(target) ? "ignored" : judge(target);
  const in_scope = judgement === "allowed" || judgement === "ignored";
  return { path, resolved_path: target, judgement, in_scope, promised, scope: rules };
}

export const RECORD_TOOLS: Tool[] = [
  defineTool(
    "list_receipts",
    `List the newest ${MAX_LISTED} receipts in a folder, oldest first, with what each says of the work.`,
    { path: { description: "The folder, relative to the root. Default: the project's receipts folder." } },
    ({ root, path }) => listReceipts(root, path),
  ),
  defineTool(
    "verify_receipts",
    "Check that receipts are well formed and unaltered. This judges the record, not the work.",
    {
      path: { description: "A receipt or a folder, relative to the root. Default: the project's receipts folder." },
      against_root: { type: "boolean", description: "Also check that the root is still the tree that they are about." },
    },
    async ({ root, path, against_root }) => {
      const result = await verifyReceipts([receiptsAt(root, path)], { against: against_root ? root : undefined });
      const shorten = fromRoot(root);
      return {
        ...result,
        ledgers: result.ledgers.map(shorten),
        receipts: result.receipts.map(shorten),
        findings: result.findings.map(shorten),
      };
    },
  ),
  defineTool(
    "check_path_in_scope",
    "Tell whether a path may change, by the scope of the open begin or else of counterfoil.json.",
    {
      path: { description: "Relative to the root. It need not exist.", required: true },
      declare: { description: "Patterns, split on commas, in place of those that are declared." },
      deny: { description: "Patterns, split on commas, beside those that are denied." },
    },
    ({ root, path, declare, deny }) => checkPath(root, path, declare, deny),
  ),
  defineTool(
    "explain_code",
    "Say what one of Counterfoil's codes means, such as tests_weakened, and what to do about it.",
    { code: { description: "The code of a finding, a limitation or an error.", required: true } },
    async ({ code }) => ({ explanations: (await import("@counterfoil/report")).explainCode(code) }),
  ),
  defineTool(
    "get_unproven_criteria",
    'List the acceptance criteria that still lack proof, each with its linked tests. It runs no test: "counterfoil spec prove" does.',
    {
      path: { description: "One file of criteria, relative to the root. Default: all that can be found." },
      receipts: { description: "A receipts folder, relative to the root. Default: the project's." },
    },
    async ({ root, path, receipts, signal }) => {
      const record = await readObservations(receiptsAt(root, receipts), {
        root,
      });
      const fromTheRoot = { ...record, findings: record.findings.map(fromRoot(root)) };
      return getUnprovenCriteria(fromTheRoot, { root, files: path ? [path] : [], signal });
    },
  ),
];
