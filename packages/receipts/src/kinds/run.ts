import { type RunReceipt, runReceiptSchema } from "../generated/run.v1.js";
import { defineKind, type Fault, trackedIgnoredIn } from "./kind.js";
import { runBreaches, runStatus } from "./run-status.js";

export const runKind = defineKind({
  name: "run.v1",
  version: "counterfoil.run.v1",
  schema: runReceiptSchema,
  codes: {
    inconsistent_change: "A change's `kind` does not fit its `before`, `after` and `from`.",
    breach_mismatch: "The breach findings are not the ones that `scope` and `changes` give.",
    tree_mismatch: "The two tree digests differ, yet nothing is listed as changed or noted.",
  },
  check: (receipt) => [...changeFaults(receipt), ...breachFaults(receipt), ...treeFaults(receipt)],
  receipt: {
    sealed: true,
    status: runStatus,
    against: (receipt, source) =>
      source.matchTree(receipt.tree.after, receipt.receipts_folder, trackedIgnoredIn(receipt, "after")),
  },
});

function changeFaults({ changes }: RunReceipt): Fault<"inconsistent_change">[] {
  return changes.flatMap(({ kind, path, from, before, after }, index) => {
    const fits =
      (before === null) === (kind === "added") &&
      (after === null) === (kind === "removed") &&
      (from !== undefined) === (kind === "renamed");
    if (fits) return [];
    const message = `${path} is listed as ${kind}, which does not fit its before, after and from`;
    return { code: "inconsistent_change", pointer: `/changes/${index}/kind`, message };
  });
}

function breachFaults(receipt: RunReceipt): Fault<"breach_mismatch">[] {
  const keyOf = ({ code, path }: { code: string; path?: string }) => `${code} for ${path}`;
  const derived = new Set(runBreaches(receipt).map(keyOf));
  const unreported = new Set(derived);
  const faults: Fault<"breach_mismatch">[] = [];
  receipt.findings.forEach((finding, index) => {
    if (finding.code !== "undeclared_change" && finding.code !== "denied_change") return;
    if (finding.severity === "error") unreported.delete(keyOf(finding));
    if (derived.has(keyOf(finding))) return;
    const message = `findings has ${keyOf(finding)}, which the scope and changes do not give`;
    faults.push({ code: "breach_mismatch", pointer: `/findings/${index}`, message });
  });
  for (const key of unreported) {
    const message = `findings lacks the error ${key}, which the scope and changes give`;
    faults.push({ code: "breach_mismatch", pointer: "/findings", message });
  }
  return faults;
}

function treeFaults({ tree: { before, after }, changes, noted, unseen }: RunReceipt): Fault<"tree_mismatch">[] {
  if (before === null || after === null || before === after || changes.length + noted.length > 0) return [];
  if (unseen.some(({ reason }) => reason === "unreadable")) return [];
  const message = "the tree digests differ, but no change is listed";
  return [{ code: "tree_mismatch", pointer: "/tree/after", message }];
}
