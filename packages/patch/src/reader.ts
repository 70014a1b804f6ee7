import type { Finding } from "@counterfoil/core";

const MAX_FINDINGS = 200;

/** Walks a patch line by line. `text` has one character per byte, so that any encoding passes through unchanged. */
export class PatchReader {
  readonly text: string;
  readonly findings: Finding[] = [];
  offset = 0;
  lineNumber = 1;
  #counts = { error: 0, warning: 0 };

  constructor(input: string | Uint8Array) {
    const bytes =
      typeof input === "string" ? Buffer.from(input) : Buffer.from(input.buffer, input.byteOffset, input.length);
    let text = bytes.toString("latin1").replace(/^\xef\xbb\xbf/, "");
    if (savedWithCrlf(text)) text = text.replaceAll("\r\n", "\n");
    this.text = text === "" || text.endsWith("\n") ? text : `${text}\n`;
  }

  get done(): boolean {
    return this.offset >= this.text.length;
  }

  /** The offset of the line after the one at `offset`. */
  after(offset: number): number {
    return this.text.indexOf("\n", offset) + 1 || this.text.length;
  }

  /** A line that is not file content, so that space at its end means nothing. */
  line(offset = this.offset): string {
    let end = this.after(offset);
    while (end > offset && " \r\n".includes(this.text.charAt(end - 1))) end--;
    return this.text.slice(offset, end);
  }

  startsWith(prefix: string, offset = this.offset): boolean {
    return this.text.startsWith(prefix, offset);
  }

  take(): string {
    const line = this.line();
    this.skipTo(this.after(this.offset));
    return line;
  }

  skipTo(offset: number): void {
    for (; this.offset < offset; this.lineNumber++) this.offset = this.after(this.offset);
  }

  /** Whether a `---` line and a `+++` line stand at `offset`. */
  namesAt(offset = this.offset): boolean {
    return this.startsWith("--- ", offset) && this.startsWith("+++ ", this.after(offset));
  }

  /** Whether those two lines are followed by a hunk. */
  fileStartsAt(offset: number): boolean {
    return this.namesAt(offset) && this.startsWith("@@", this.pastBlankLines(this.after(this.after(offset))));
  }

  pastBlankLines(from: number): number {
    let offset = from;
    while (offset < this.text.length && this.line(offset) === "") offset = this.after(offset);
    return offset;
  }

  report(severity: "error" | "warning", code: string, message: string, line: number, path?: string): void {
    if (this.#counts[severity]++ >= MAX_FINDINGS) return;
    this.findings.push({ code, severity, message, line, ...(path === undefined ? {} : { path }) });
  }
}

/** Diff programs end their own lines with LF, so CRLF on the first of them means that the whole patch was converted. */
function savedWithCrlf(text: string): boolean {
  const first = text.search(/^(diff --git |\+\+\+ )/m);
  return first >= 0 && text[text.indexOf("\n", first) - 1] === "\r";
}
