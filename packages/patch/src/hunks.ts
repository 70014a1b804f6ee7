import type { Hunk } from "./model.js";
import type { PatchReader } from "./reader.js";

const HEADER = /^@@ -(\d{1,9})(?:,(\d{1,9}))? \+\d{1,9}(?:,(\d{1,9}))? @@/;

interface Extent {
  end: number;
  oldLines: number;
  newLines: number;
  changed: number;
}

/** Reads the hunks of one file, in the order of their lines in that file. */
export function readHunks(reader: PatchReader, path: string): Hunk[] {
  const hunks: Hunk[] = [];
  while (reader.startsWith("@@")) {
    const hunk = readHunk(reader, path);
    if (hunk) hunks.push(hunk);
    const next = reader.pastBlankLines(reader.offset);
    if (reader.startsWith("@@", next)) reader.skipTo(next);
  }
  return hunks.sort((a, b) => a.oldStart - b.oldStart);
}

function readHunk(reader: PatchReader, path: string): Hunk | undefined {
  const line = reader.lineNumber;
  const header = HEADER.exec(reader.take());
  const start = reader.offset;
  const refuse = (message: string) => void reader.report("error", "malformed_hunk", message, line, path);
  if (!header) {
    reader.skipTo(recount(reader).end);
    return refuse('a hunk header needs line numbers, as in "@@ -1,4 +1,6 @@"');
  }
  const [oldStart, statedOld, statedNew] = [Number(header[1]), Number(header[2] ?? 1), Number(header[3] ?? 1)];
  const { end, oldLines, newLines, changed } = asCounted(reader, oldStart, statedOld, statedNew) ?? recount(reader);
  reader.skipTo(end);
  if (changed === 0) return refuse("the hunk adds and removes nothing");

  // Editors trim the one space off an empty context line.
  const body = `\n${reader.text.slice(start, end)}`.replace(/\n(?=\r?\n)/g, "\n ").replace(/\n\\[^\n]*/g, NO_NEWLINE);
  if (misplacesNoNewline(body)) return refuse('"\\ No newline at end of file" must follow the last line of a file');
  if (oldLines !== statedOld || newLines !== statedNew) {
    const message = `the hunk header counts ${statedOld} old and ${statedNew} new line(s), but ${oldLines} and ${newLines} follow; the lines were believed`;
    reader.report("warning", "hunk_recounted", message, line, path);
  }
  const first = oldLines > 0 ? Math.max(oldStart, 1) : oldStart;
  return { oldStart: first, oldLines, newLines, body: Buffer.from(body, "latin1").subarray(1) };
}

const NO_NEWLINE = "\n\\ No newline at end of file";

function misplacesNoNewline(body: string): boolean {
  for (let at = body.indexOf(NO_NEWLINE); at >= 0; at = body.indexOf(NO_NEWLINE, at + 1)) {
    const mark = at === 0 ? "\\" : body[body.lastIndexOf("\n", at - 1) + 1];
    const sameSide = mark === "-" ? /\n[- ]/ : mark === "+" ? /\n[+ ]/ : /\n[-+ ]/;
    if (mark === "\\" || sameSide.test(body.slice(at))) return true;
  }
  return false;
}

/** Counts the line at `extent.end` and steps over it. False if it cannot be part of a hunk. */
function extend(reader: PatchReader, extent: Extent): boolean {
  const mark = reader.text[extent.end];
  const isContext = mark === " " || isBlank(reader, extent.end);
  if (!isContext && mark !== "+" && mark !== "-" && !reader.startsWith("\\ ", extent.end)) return false;
  if (isContext || mark === "-") extent.oldLines++;
  if (isContext || mark === "+") extent.newLines++;
  if (mark === "+" || mark === "-") extent.changed++;
  extent.end = reader.after(extent.end);
  return true;
}

/** The hunk as its header counts it, if those counts end where a hunk can end. */
function asCounted(reader: PatchReader, oldStart: number, oldLines: number, newLines: number): Extent | undefined {
  const extent = { end: reader.offset, oldLines: 0, newLines: 0, changed: 0 };
  let lastFileStart = -1;
  while (extent.oldLines < oldLines || extent.newLines < newLines || reader.startsWith("\\ ", extent.end)) {
    if (reader.fileStartsAt(extent.end)) lastFileStart = extent.end;
    if (!extend(reader, extent) || extent.oldLines > oldLines || extent.newLines > newLines) return undefined;
  }
  if (lastFileStart >= 0) {
    // The last two lines read as the next file's header too. They are content only where another hunk of this file
    // could follow: further down, in a diff without context.
    const nextStart = Number(HEADER.exec(reader.line(reader.pastBlankLines(extent.end)))?.[1]);
    if (extent.changed < oldLines + newLines || !(nextStart >= oldStart + oldLines)) return undefined;
  }
  const next = reader.pastBlankLines(extent.end);
  return endsHunk(reader, next) || !extend(reader, { ...extent, end: next }) ? extent : undefined;
}

/** The hunk as its lines run, whatever the header counts. */
function recount(reader: PatchReader): Extent {
  const extent = { end: reader.offset, oldLines: 0, newLines: 0, changed: 0 };
  let trailing = { lines: 0, bytes: 0 };
  for (let start = extent.end; !endsHunk(reader, start) && extend(reader, extent); start = extent.end) {
    if (isBlank(reader, start)) trailing = { lines: trailing.lines + 1, bytes: trailing.bytes + extent.end - start };
    else if (trailing.lines > 0) trailing = { lines: 0, bytes: 0 };
  }
  const { lines, bytes } = trailing;
  return { ...extent, end: extent.end - bytes, oldLines: extent.oldLines - lines, newLines: extent.newLines - lines };
}

/** Lines that begin like content but are not: the next file's header, and the signature of a mail. */
function endsHunk(reader: PatchReader, offset: number): boolean {
  if (!reader.startsWith("--", offset)) return false;
  if (reader.fileStartsAt(offset)) return true;
  return reader.line(offset) === "--" && /^\w/.test(reader.line(reader.after(offset))) && !nextIsDiff(reader, offset);
}

const nextIsDiff = (reader: PatchReader, offset: number) => reader.startsWith("diff ", reader.after(offset));

const isBlank = (reader: PatchReader, offset: number) =>
  reader.text[offset] === "\n" || reader.startsWith("\r\n", offset);
