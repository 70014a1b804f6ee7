import { printable } from "@counterfoil/core";
import type { RunReceipt } from "@counterfoil/receipts";
import type { EditRefusal } from "@counterfoil/run";

/** Some agents hand our words back as the next prompt, which must not pass for a new turn. */
export const SEND_BACK_OPENING = "Counterfoil: this turn went outside its scope.";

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

export function sendBackReason({ findings, scope, settings }: RunReceipt, receiptPath: string): string {
  const breaches = findings.filter(({ severity }) => severity === "error").map(({ message }) => `- ${message}`);
  const undo = settings.undoable ? ` Running counterfoil undo on ${printable(receiptPath)} does that.` : "";
  return [
    SEND_BACK_OPENING,
    listed(breaches, "\n"),
    scopeInWords(scope),
    `Put each path back as it was when the turn began.${undo}`,
    "If you did not make a change, or the task needs it, leave it and tell the user.",
  ].join("\n");
}
