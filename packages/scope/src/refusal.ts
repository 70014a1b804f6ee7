import { UsageError } from "@counterfoil/core/internal";

export function refusal(pattern: string, cause: string): UsageError {
  const shown = pattern.length > 80 ? `${pattern.slice(0, 80)}…` : pattern;
  return new UsageError("invalid_pattern", `the pattern "${shown}" ${cause}`);
}
