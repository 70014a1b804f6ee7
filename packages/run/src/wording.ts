import { type RunReceipt, runBreaches } from "@counterfoil/receipts/internal";

export type Breach = ReturnType<typeof runBreaches>[number];

/** A breached path, with what happened to it where that is not plain. */
export function breachName({ path, path_base64, change }: Breach): string {
  const { kind, before, after } = change;
  if (kind === "renamed") {
    const isTarget = path === change.path && path_base64 === change.path_base64;
    return isTarget ? `${path} (renamed from ${change.from})` : `${path} (renamed to ${change.path})`;
  }
  if (kind === "mode_changed") return `${path} (permissions changed, content unchanged)`;
  return before?.digest && before.digest === after?.digest && before.type === after.type
    ? `${path} (rewritten with the same bytes)`
    : path;
}

type Judged = Pick<RunReceipt, "status" | "scope" | "changes" | "noted" | "findings">;

/** A run receipt's `detail`, with each list of paths cut after `maxNames`. */
export function verdictLine(receipt: Judged, maxNames = Number.POSITIVE_INFINITY): string {
  const { status, changes, noted, findings } = receipt;
  const cached = noted.reduce((sum, { reason, count }) => sum + (reason === "tool_cache" ? count : 0), 0);
  const suffix = cached > 0 ? ` (+${cached} in tagged cache directories)` : "";
  if (status === "pass") return `touched only what was declared (${changes.length} file(s))${suffix}`;
  if (status === "unverified") {
    const lost = findings.find(({ code }) => code === "baseline_lost");
    return lost?.message ?? `${changes.length} file(s) touched; no declared scope to check against${suffix}`;
  }
  const breaches = runBreaches(receipt);
  const lists = (["undeclared", "denied"] as const).flatMap((word) => {
    const names = breaches.filter(({ code }) => code === `${word}_change`).map(breachName);
    const more = names.length > maxNames ? `, and ${names.length - maxNames} more in the receipt` : "";
    const list = `touched ${names.length} ${word} file(s): ${names.slice(0, maxNames).join(", ")}${more}`;
    return names.length > 0 ? [list] : [];
  });
  const others = findings
    .filter(({ severity, code }) => severity === "error" && code !== "undeclared_change" && code !== "denied_change")
    .map(({ message }) => message);
  const rest = others.length > maxNames ? [`and ${others.length - maxNames} more in the receipt`] : [];
  return [...lists, ...others.slice(0, maxNames), ...rest].join("; ") + suffix;
}
