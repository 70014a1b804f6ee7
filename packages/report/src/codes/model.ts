/**
 * A verdict heads a result. A finding is something that was seen, a limitation is something that the verdict does not
 * cover, and an error is the reason why there is no verdict.
 */
export type CodeKind = "verdict" | "finding" | "limitation" | "error";

export interface CodeEntry {
  code: string;
  meaning: string;
  remedy: string;
  /** Whether `check --accept` takes the code. */
  acceptable: boolean;
}

export interface CodeTable {
  /** Where the codes come from, as in "a finding from …". */
  source: string;
  kind: CodeKind;
  entries: CodeEntry[];
}

export const NO_ACTION = "No action is needed.";

type Rows = Record<string, [meaning: string, remedy?: string]>;

export function table(source: string, kind: CodeKind, rows: Rows): CodeTable {
  const entries = Object.entries(rows).map(([code, [meaning, remedy]]) => ({
    code,
    meaning,
    remedy: remedy ?? NO_ACTION,
    acceptable: false,
  }));
  return { source, kind, entries };
}

/** For findings whose meanings are kept beside the validator that gives them. */
export function tableOfMeanings(
  source: string,
  meanings: Record<string, string>,
  remedyOf: (code: string) => string,
): CodeTable {
  const rows = Object.entries(meanings).map(([code, meaning]) => [code, [meaning, remedyOf(code)]]);
  return table(source, "finding", Object.fromEntries(rows));
}
