import { createScope, type Scope } from "@counterfoil/scope";
import { type Change, type RunReceipt, runReceiptSchema } from "../generated/run.v1.js";
import { defineKind, type Fault } from "./kind.js";

export interface Breach {
  code: "undeclared_change" | "denied_change";
  path: string;
  path_base64?: string;
  change: Change;
}

let recent: { key: string; scope: Scope } | undefined;

/** Compiling patterns costs more than all else that is done with a receipt, and neighbours mostly share theirs. */
function scopeOf({ declare, deny }: RunReceipt["scope"]): Scope {
  const key = JSON.stringify([declare, deny]);
  if (recent?.key !== key) recent = { key, scope: createScope({ declare, deny }) };
  return recent.scope;
}

/** Every end of a change that the scope does not allow. */
export function runBreaches({ scope: rules, changes }: Pick<RunReceipt, "scope" | "changes">): Breach[] {
  const scope = scopeOf(rules);
  return changes.flatMap((change) =>
    [
      { path: change.path, path_base64: change.path_base64 },
      { path: change.from, path_base64: change.from_base64 },
    ].flatMap(({ path, path_base64 }): Breach[] => {
      const judgement = path === undefined ? "allowed" : scope.judge(path);
      if (path === undefined || judgement === "allowed") return [];
      return [{ code: `${judgement}_change`, path, ...(path_base64 && { path_base64 }), change }];
    }),
  );
}

type Evidence = Pick<RunReceipt, "scope" | "changes" | "findings" | "tree" | "command" | "exit_code" | "signal">;

/** The status of a `counterfoil.run.v1` receipt. A change here that alters a stored verdict takes a new version. */
export function runStatus(receipt: Evidence): RunReceipt["status"] {
  const neverRan = receipt.command !== null && receipt.exit_code === null && receipt.signal === null;
  const faulted = receipt.findings.some(({ severity }) => severity === "error");
  if (neverRan || faulted || runBreaches(receipt).length > 0) return "fail";
  if (receipt.scope.declare === null && receipt.scope.deny.length === 0) return "unverified";
  return receipt.tree.before === null || receipt.tree.after === null ? "fail" : "pass";
}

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
    against: ({ tree, receipts_folder }, source) => source.matchTree(tree.after, receipts_folder),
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
