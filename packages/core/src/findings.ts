/** One thing that a check found. Only `error` findings fail a verdict. */
export interface Finding {
  code: string;
  severity: "error" | "warning" | "info";
  message: string;
  path?: string;
  /** From 1. */
  line?: number;
  /** From 1. */
  column?: number;
  /** The JSON Pointer of the value at fault, in a JSON document. */
  pointer?: string;
}

/** Something that a verdict does not cover. */
export interface Limitation {
  code: string;
  message: string;
}

export function hasErrors(findings: readonly { severity: string }[]): boolean {
  return findings.some((finding) => finding.severity === "error");
}

/** Of these limitations, those whose condition holds. */
export function applying(candidates: [applies: boolean, code: string, message: string][]): Limitation[] {
  return candidates.filter(([applies]) => applies).map(([, code, message]) => ({ code, message }));
}
