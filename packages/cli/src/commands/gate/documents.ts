import { type Finding, readBounded, UsageError } from "@counterfoil/core/internal";
import type { Authored } from "@counterfoil/proposal";
import { EXIT, type Outcome } from "../../frame/command.js";

const MAX_DOCUMENT_BYTES = 128 * 1024 * 1024;
const MAX_SHOWN = 100;

/** Reads a file, or stdin for `-`. */
export const readDocument = (path: string) => readBounded(path === "-" ? 0 : path, MAX_DOCUMENT_BYTES);

export function readTwoDocuments(first: string, second: string): [Buffer, Buffer] {
  if (first === "-" && second === "-") throw new UsageError("usage", "only one input can come from stdin");
  return [readDocument(first), readDocument(second)];
}

export function indentedFindings(findings: readonly Finding[]): string[] {
  const lines = findings.slice(0, MAX_SHOWN).map(({ severity, message, code, line, column }) => {
    const place = line === undefined ? "" : ` (line ${line}${column === undefined ? "" : `, column ${column}`})`;
    return `  ${severity}: ${message}${place} [${code}]`;
  });
  return findings.length > MAX_SHOWN
    ? [...lines, `  and ${findings.length - MAX_SHOWN} more; --json lists them all`]
    : lines;
}

export const jsonText = (value: unknown) => `${JSON.stringify(value, null, 2)}\n`;

/** The document on stdout, with warnings apart so that it can be piped; or why there is none. */
export function authoredOutcome(result: Authored<unknown>): Outcome {
  const stderr = indentedFindings(result.findings);
  if (!result.ok) return { exit: EXIT.fail, json: result, stderr: ["[FAIL] nothing was written", ...stderr] };
  return { exit: EXIT.ok, json: result.value, document: jsonText(result.value), stderr };
}
