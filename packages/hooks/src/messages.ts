import { printable } from "@counterfoil/core";
import type { RunReceipt, WrittenReceipt } from "@counterfoil/receipts";
import type { EditRefusal } from "@counterfoil/run";

/** Some agents hand our words back as the next prompt, which must not pass for a new turn. */
export const SEND_BACK_OPENING = "Counterfoil: this turn ";

export const SETTINGS_HELD =
  "Counterfoil: settings changed in the middle of a turn. They could switch the hooks off, so they were not loaded.";

/** Claude Code cuts a reason at 10,000 characters, and our advice comes last. */
const MAX_LIST_LENGTH = 3000;

function listed(items: readonly string[], separator: string): string {
  let length = 0;
  const shown = items
    .map((item) => printable(item).slice(0, 500))
    .filter((item) => {
      length += item.length + separator.length;
      return length <= MAX_LIST_LENGTH;
    });
  return [...shown, ...(shown.length < items.length ? [`and ${items.length - shown.length} more`] : [])].join(
    separator,
  );
}

function scopeInWords({ declare, deny }: RunReceipt["scope"]): string {
  const allowed =
    declare?.length === 0 ? "No file may change." : declare && `You may change: ${listed(declare, ", ")}.`;
  return [allowed, deny.length > 0 && `You must not change: ${listed(deny, ", ")}.`].filter(Boolean).join(" ");
}

export function denialReason(refusals: EditRefusal[], scope: RunReceipt["scope"]): string {
  const named = refusals.map(
    ({ path, judgement }) => `${path} is ${judgement === "denied" ? "denied" : "not declared"}`,
  );
  return [
    `Counterfoil: ${listed(named, "; ")}.`,
    scopeInWords(scope),
    "Stay within that. If the task needs more, stop and ask the user to widen the scope; do not write it another way.",
  ].join(" ");
}

const BREACHES = ["undeclared_change", "denied_change", "changed_before_entry"];

/** `remedy` says how to get at the earlier bytes that a receipt has kept. `root` is set for a worktree. */
export function sendBackReason(
  written: (WrittenReceipt<RunReceipt> & { root?: string })[],
  remedy: (receiptPath: string) => string,
): string {
  const breached = written.filter(({ receipt }) => receipt.findings.some(({ code }) => BREACHES.includes(code)));
  const breaches = breached.flatMap(({ receipt, root }) =>
    receipt.findings
      .filter(({ severity }) => severity === "error")
      .map(({ message }) => `- ${root ? `in the worktree ${root}: ` : ""}${message}`),
  );
  const remedies = breached
    .filter(({ receipt }) => receipt.settings.undoable)
    .map(({ path }) => printable(remedy(path)));
  return [
    `${SEND_BACK_OPENING}went outside its scope.`,
    listed(breaches, "\n"),
    ...breached.slice(0, 1).map(({ receipt }) => scopeInWords(receipt.scope)),
    "Put each path back as it was when the turn began.",
    ...remedies,
    "If you did not make a change, or the task needs it, leave it and tell the user.",
  ].join("\n");
}
