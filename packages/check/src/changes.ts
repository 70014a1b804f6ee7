import { type CheckReceipt, checkBreaches } from "@counterfoil/receipts/internal";
import { createScope } from "@counterfoil/scope";
import type { Source } from "@counterfoil/trial";
import type { ReceiptFinding } from "./rules/rule.js";

/** The paths that differ between two trees, as receipts list them. */
export async function listChanges(source: Source, base: string, head: string): Promise<CheckReceipt["changes"]> {
  return (await source.changes(base, head)).map(({ path, pathBase64, kind, oldMode, newMode }) => ({
    path,
    ...(pathBase64 && { path_base64: pathBase64 }),
    kind,
    old_mode: oldMode,
    new_mode: newMode,
  }));
}

/** The receipt's status follows from this finding, so that having judged nothing is never a pass. */
export function emptyChange(changes: CheckReceipt["changes"], base: string): ReceiptFinding[] {
  const message = `nothing differs from ${base}, so no change was judged; to judge earlier commits, name the one before them with --base`;
  return changes.length === 0 ? [{ code: "nothing_changed", severity: "info", message }] : [];
}

export function scopeFindings(evidence: Pick<CheckReceipt, "scope" | "changes">): ReceiptFinding[] {
  const scope = createScope(evidence.scope);
  const adviceFor = (path: string) =>
    path.startsWith("../")
      ? "it lies outside the project's folder, so check from the repository's top"
      : scope.hint(path);
  return checkBreaches(evidence).map(({ code, change: { path, path_base64, kind } }) => {
    const verb = kind === "mode_changed" ? "has a new mode" : `was ${kind}`;
    const reason = code === "denied_change" ? ["is denied"] : ["is not declared", adviceFor(path)];
    const message = `${path} ${verb} and ${reason.filter(Boolean).join("; ")}`;
    return { code, severity: "error", path, ...(path_base64 && { path_base64 }), message };
  });
}
