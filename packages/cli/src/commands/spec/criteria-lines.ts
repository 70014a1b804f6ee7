// A project may have a thousand criteria, so a long list is shown only if it is asked for.
import { type Finding, groupBy } from "@counterfoil/core/internal";
import type { Flags } from "../../frame/command.js";
import { findingLine } from "../../frame/output.js";

export const CRITERIA_FLAGS = {
  all: { help: "Print every criterion and finding, however many there are" },
  tests: { value: "PATTERNS", repeats: true, help: "The tests and their data (default: the usual names and folders)" },
} as const satisfies Flags;

const MOST_OF_A_CODE = 10;

/** Errors first, and only the first few of each code. */
export function attentionLines(findings: Finding[], all = false): string[] {
  const isError = ({ severity }: Finding) => Number(severity === "error");
  const sorted = findings.toSorted((a, b) => isError(b) - isError(a));
  return [...groupBy(sorted, ({ code }) => code)].flatMap(([code, own]) => {
    const lines = own.slice(0, all ? undefined : MOST_OF_A_CODE).map((finding) => findingLine(finding));
    return own.length > lines.length
      ? [...lines, `and ${own.length - lines.length} more [${code}]; --all lists them`]
      : lines;
  });
}
