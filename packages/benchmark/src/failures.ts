import { type CounterfoilError, type Finding, isCounterfoilError } from "@counterfoil/core/internal";

const MOST_NAMED = 5;

/** An error that spoils one task, and need not stop the rest. Any other is thrown on. */
export function ofOneTask(error: unknown): CounterfoilError {
  if (!isCounterfoilError(error) || error.code === "interrupted" || error.code === "disk_full") throw error;
  return error;
}

/** One finding that names these, or none if there are none. */
export function naming(
  code: string,
  lead: string,
  names: readonly string[],
  severity: Finding["severity"] = "warning",
): Finding[] {
  const more = names.length > MOST_NAMED ? ` and ${names.length - MOST_NAMED} more` : "";
  return names.length > 0
    ? [{ code, severity, message: `${lead}: ${names.slice(0, MOST_NAMED).join(", ")}${more}` }]
    : [];
}
