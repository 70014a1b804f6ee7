import { groupBy } from "@counterfoil/core";
import type { ChangeEvidence } from "./evidence/evidence.js";
import type { Found, ReceiptFinding } from "./rules/rule.js";

const MAX_NAMED = 50;

/** Puts each finding about a test at that test's file and line. Past fifty of a kind, the rest are only counted. */
export async function placeFindings(found: Found[], change: ChangeEvidence): Promise<ReceiptFinding[]> {
  const findings: ReceiptFinding[] = [];
  const kinds = groupBy(
    found.filter(({ test }) => test !== undefined),
    ({ code, severity }) => `${code} ${severity}`,
  );
  const counts = new Map<Found[], number>();
  for (const each of found) {
    const { code, severity } = each;
    const kind = each.test === undefined ? undefined : kinds.get(`${code} ${severity}`);
    const count = kind ? (counts.get(kind) ?? 0) + 1 : 0;
    if (kind) counts.set(kind, count);
    if (count <= MAX_NAMED) findings.push(await placed(each, change));
    else if (kind && count === MAX_NAMED + 1)
      findings.push({ code, severity, message: `and so for ${kind.length - MAX_NAMED} more test(s)` });
  }
  return findings;
}

async function placed(
  { subject, ...finding }: Found,
  { base, head, definitions }: ChangeEvidence,
): Promise<ReceiptFinding> {
  const path = subject?.file;
  if (!subject || path === undefined || finding.path !== undefined) return finding;
  let exists = false;
  // A test that is gone is shown where it stood.
  for (const tree of [head, base]) {
    exists ||= (await definitions.text(tree, path)) !== undefined;
    const line = (await definitions.of(tree, subject))[0]?.definition.line;
    if (line) return { ...finding, path, line };
  }
  return exists ? { ...finding, path, ...(subject.line && { line: subject.line }) } : finding;
}
