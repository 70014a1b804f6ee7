import { lstatSync, readFileSync } from "node:fs";
import { isJsonObject, parseJson } from "@counterfoil/core/internal";
import type { AttemptReceipt } from "@counterfoil/receipts";

export type Usage = NonNullable<NonNullable<AttemptReceipt["extensions"]>["usage"]>;

export const AMOUNTS = ["input_tokens", "output_tokens", "cost_usd"] as const;
const MOST_BYTES = 1024 * 1024;
const LONGEST_MODEL = 200;

/** What a record says of its model, tokens and cost. Claude Code's `--output-format json` is such a record too. */
export function usageIn(record: unknown): Usage {
  if (!isJsonObject(record)) return {};
  const stated: Record<string, unknown> = {
    cost_usd: record.total_cost_usd,
    ...(isJsonObject(record.usage) && record.usage),
    ...record,
  };
  const amounts = AMOUNTS.flatMap((key) => {
    const value = typeof stated[key] === "bigint" ? Number(stated[key]) : stated[key];
    return typeof value === "number" && value >= 0 && Number.isFinite(value) ? [[key, value]] : [];
  });
  const model = stated.model ?? stated.model_name_or_path;
  const isNamed = typeof model === "string" && model.trim() !== "";
  return { ...(isNamed && { model: model.slice(0, LONGEST_MODEL).toWellFormed() }), ...Object.fromEntries(amounts) };
}

/** The agent wrote this file, so it may be a link to one that the agent could not read, or a pipe. */
export function readUsage(file: string): Usage {
  const stats = lstatSync(file, { throwIfNoEntry: false });
  const parsed = stats?.isFile() && stats.size <= MOST_BYTES ? parseJson(readFileSync(file)) : undefined;
  return usageIn(parsed?.ok && parsed.value);
}
