import { splitPatterns } from "@counterfoil/scope/internal";
import type { Flags } from "../frame/command.js";

export const SCOPE_FLAGS = {
  declare: { value: "PATTERNS", repeats: true, help: "The paths that may change; '' allows none" },
  deny: { value: "PATTERNS", repeats: true, help: "The paths that must not change" },
} as const satisfies Flags;

export const RECEIPT_FLAGS = {
  out: { value: "DIR", help: "The receipts folder (default: receipts)" },
  sign: { value: "KEY.pem", help: "Sign the receipt with this private key" },
} as const satisfies Flags;

export const DIR_FLAG = {
  dir: { value: "DIR", help: "The project's folder (default: the current one)" },
} as const satisfies Flags;

export const TIMEOUT_FLAG = {
  timeout: { value: "SECONDS", help: "Stop a command that takes longer" },
} as const satisfies Flags;

/** The patterns in a repeatable flag. Undefined if the flag was not given, which for --declare is not the same as none. */
export function patternsOf(values: string[] | undefined): string[] | undefined {
  return values && splitPatterns(values);
}
