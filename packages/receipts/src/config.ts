import { existsSync } from "node:fs";
import { isAbsolute, join } from "node:path";
import { readBounded, UsageError } from "@counterfoil/core/internal";
import { type Config, configSchema } from "./generated/config.v1.js";
import { parseDocument } from "./shape.js";

const MAX_BYTES = 1024 * 1024;

/** The `counterfoil.json` in a folder, or `{}` where there is none. */
export function readConfig(dir: string): Config {
  const path = join(dir, "counterfoil.json");
  return existsSync(path) ? parseConfig(readBounded(path, MAX_BYTES), path) : {};
}

/** Throws a `UsageError` with the code `invalid_config`, naming every fault by its line in `name`. */
export function parseConfig(input: string | Uint8Array, name: string): Config {
  const parsed = parseDocument(configSchema, input);
  if (parsed.ok) return parsed.value;
  const faults = parsed.findings.map(({ line, column, message }) => `${name}:${line}:${column}: ${message}`);
  throw new UsageError("invalid_config", faults.join("; "));
}

/** The receipts folder that the `counterfoil.json` of `dir` names or, if it names none, `otherwise`. */
export function receiptsFolderFor(dir: string, { out }: Config, otherwise = "receipts"): string {
  return !out ? otherwise : isAbsolute(out) ? out : join(dir, out);
}
