import type { Finding } from "@counterfoil/core";
import { findingLine } from "../../frame/output.js";

const MAX_LINES = 200;

export function findingLines(findings: Finding[], file?: string): string[] {
  const lines = findings.slice(0, MAX_LINES).map((finding) => findingLine(finding, file));
  return findings.length > MAX_LINES ? [...lines, `and ${findings.length - MAX_LINES} more; --json lists all`] : lines;
}
