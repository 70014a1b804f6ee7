import type { ChangeEvidence } from "./evidence/evidence.js";
import type { Found } from "./rules/rule.js";

/** Puts each finding about a test at that test's file and line. */
export async function placeFindings(found: Found[], change: ChangeEvidence): Promise<Found[]> {
  const findings: Found[] = [];
  for (const each of found) findings.push(await placed(each, change));
  return findings;
}

async function placed(finding: Found, { base, head, definitions }: ChangeEvidence): Promise<Found> {
  const { subject } = finding;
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
