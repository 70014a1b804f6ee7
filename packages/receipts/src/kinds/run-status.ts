import { createScope, type Scope } from "@counterfoil/scope";
import type { Change, RunReceipt } from "../generated/run.v1.js";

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
  const breaches: Breach[] = [];
  const judge = (change: Change, path: string, path_base64?: string) => {
    const judgement = scope.judge(path);
    if (judgement === "allowed") return;
    breaches.push({ code: `${judgement}_change`, path, ...(path_base64 && { path_base64 }), change });
  };
  for (const change of changes) {
    judge(change, change.path, change.path_base64);
    if (change.from !== undefined) judge(change, change.from, change.from_base64);
  }
  return breaches;
}

type Evidence = Pick<
  RunReceipt,
  "scope" | "changes" | "findings" | "tree" | "command" | "exit_code" | "signal" | "outside"
>;

/** The status of a `counterfoil.run.v1` receipt. A change here that alters a stored verdict takes a new version. */
export function runStatus(receipt: Evidence): RunReceipt["status"] {
  const neverRan = receipt.command !== null && receipt.exit_code === null && receipt.signal === null;
  const faulted = receipt.findings.some(({ severity }) => severity === "error");
  const strayed = receipt.outside?.writes.some(({ outcome }) => outcome === "breach");
  if (neverRan || faulted || strayed || runBreaches(receipt).length > 0) return "fail";
  if (receipt.scope.declare === null && receipt.scope.deny.length === 0) return "unverified";
  return receipt.tree.before === null || receipt.tree.after === null ? "fail" : "pass";
}
