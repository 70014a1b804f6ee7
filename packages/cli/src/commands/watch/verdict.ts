import type { RunReceipt } from "@counterfoil/receipts";
import { verdictLine } from "@counterfoil/run/internal";

const MAX_NAMES = 10;

/** The verdict, then each distinct hint and warning. */
export function verdictLines(receipt: Omit<RunReceipt, "sha256" | "schema_version">): string[] {
  const hints = receipt.findings.flatMap(({ hint }) => (hint ? [`hint: ${hint}`] : []));
  const warnings = receipt.findings.flatMap(({ severity, message }) =>
    severity === "warning" && message !== receipt.detail ? [`warning: ${message}`] : [],
  );
  return [
    `[${receipt.status.toUpperCase()}] ${verdictLine(receipt, MAX_NAMES)}`,
    ...[...new Set(hints)].slice(0, MAX_NAMES),
    ...warnings.slice(0, MAX_NAMES),
    ...(warnings.length > MAX_NAMES ? [`and ${warnings.length - MAX_NAMES} more warnings in the receipt`] : []),
  ];
}
