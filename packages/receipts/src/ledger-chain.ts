import { decodeText, type Finding, sha256Hex } from "@counterfoil/core/internal";
import { type LedgerEntry, ledgerEntrySchema } from "./generated/ledger-entry.v1.js";
import { FIRST_PREV } from "./ledger.js";
import { parseDocument } from "./shape.js";

export const LEDGER_CODES = {
  ledger_invalid_line: "A line is not a ledger entry.",
  ledger_path_outside: "A line names a path, not a file in the ledger's own folder.",
  ledger_duplicate: "A receipt is listed twice.",
  ledger_reordered: "The ledger's lines are not in the order in which they were written.",
  ledger_broken: "A line of the ledger was removed or edited, so the next line's hash does not match.",
};

/** A line exactly as writers leave it, which needs no parser. */
const USUAL_LINE = /^\{"file": "([\w.-]+)", "prev": "([0-9a-f]{64})", "sha256": "([0-9a-f]{64})"\}$/;

export interface LedgerLine {
  entry: LedgerEntry;
  line: number;
  /** What the next line's `prev` must be. */
  digest: string;
}

export interface Ledger {
  /** The lines that are safe to follow, by file name, in order. */
  lines: Map<string, LedgerLine>;
  /** The digest of the last line. */
  head: string;
  findings: Finding[];
}

/** Reads a ledger and checks its chain. Blank lines, and space around a line, are not part of it. */
export function parseLedger(bytes: Uint8Array): Ledger {
  const ledger: Ledger = { lines: new Map(), head: FIRST_PREV, findings: [] };
  const report = (code: keyof typeof LEDGER_CODES, line: number, message: string) =>
    ledger.findings.push({ code, severity: "error", message, line, column: 1 });
  const breaks: (LedgerLine & { after: string })[] = [];
  let after = "the start of the ledger";

  for (const [index, raw] of decodeText(bytes)
    .split(/\r\n?|\n/)
    .entries()) {
    const text = raw.trim();
    if (text === "") continue;
    const line = index + 1;
    const entry = parseLine(text);
    const digest = sha256Hex(text);
    if (typeof entry === "string") report("ledger_invalid_line", line, entry);
    else if (/[/\\\0]|^\.\.?$/.test(entry.file)) {
      report("ledger_path_outside", line, `refused ${entry.file}: a ledger may not name a path outside its folder`);
    } else if (ledger.lines.has(entry.file)) report("ledger_duplicate", line, `${entry.file} is listed twice`);
    else {
      ledger.lines.set(entry.file, { entry, line, digest });
      if (entry.prev !== ledger.head) breaks.push({ entry, line, digest, after });
    }
    ledger.head = digest;
    after = typeof entry === "string" ? `line ${line}` : entry.file;
  }
  if (breaks.length === 0) return ledger;

  const places = new Map([...ledger.lines.values()].map(({ digest, entry }) => [digest, entry.file]));
  places.set(FIRST_PREV, "the start of the ledger");
  for (const { entry, line, after } of breaks) {
    const rightful = places.get(entry.prev);
    const cause = rightful ? `belongs after ${rightful}` : "the line that it was written after was removed or edited";
    report(rightful ? "ledger_reordered" : "ledger_broken", line, `${entry.file} follows ${after}, but ${cause}`);
  }
  return ledger;
}

/** The entry, or what is wrong with the line. */
function parseLine(text: string): LedgerEntry | string {
  const [, file, prev, sha256] = USUAL_LINE.exec(text) ?? [];
  if (file && prev && sha256) return { file, prev, sha256 };
  if (/^(?:<{7}|={7}|>{7})/.test(text)) return "a merge conflict marker; give each branch its own --out folder";
  const parsed = parseDocument(ledgerEntrySchema, text);
  return parsed.ok ? parsed.value : `not a ledger entry: ${parsed.findings[0]?.message}`;
}
