import { matchAt, type Span } from "./spans.js";

const MARKER =
  /-{4,5} ?(BEGIN|END) [A-Z0-9 ]{0,40}(?:PRIVATE KEY|SECRET KEY|Static key V1)(?: BLOCK)? ?-{4,5}|^(Private-Lines: \d+)/gm;
const ENCODED = /[A-Za-z0-9+/=]{16,}(?:\\\/[A-Za-z0-9+/=]*)*/;
const LINE = /(?:\\{1,4}[nr]|\r?\n)+((?:[^\r\n\\]|\\\/)*)/y;
const LONGEST_KEY = 32 * 1024;

/** The bodies of private keys: whole, cut short at either end, escaped, or with a log prefix on each line. */
export function* keyBlocks(text: string): Iterable<Span> {
  if (!/ KEY|Static key|Private-Lines/.test(text)) return;
  const markers = [...text.matchAll(MARKER)];
  for (const [index, marker] of markers.entries()) {
    const [previous, next] = [markers[index - 1], markers[index + 1]];
    const start = marker.index + marker[0].length;
    if (marker[1] === "END") {
      if (previous?.[1] !== "BEGIN") yield bodyBefore(text, previous?.index ?? 0, marker.index);
    } else if (next?.[1] === "END" && next.index - start < LONGEST_KEY) {
      const body = text.slice(start, next.index);
      if (ENCODED.test(body)) yield [next.index - body.trimStart().length, start + body.trimEnd().length];
    } else {
      const rest = text.slice(start, next?.index);
      yield [start + rest.length - rest.trimStart().length, start + bodyLength(rest)];
    }
  }
}

/** With no END line, the body lasts while its lines look like one. */
function bodyLength(rest: string): number {
  let end = matchAt(/(?: ?[A-Za-z0-9+/=]{16,})*/y, rest, 0)?.[0].length ?? 0;
  for (let at = end, line = matchAt(LINE, rest, at); line; line = matchAt(LINE, rest, at)) {
    const content = line[1] ?? "";
    at += line[0].length;
    if (/^\s*(?:Proc-Type|DEK-Info|Version|Comment):/.test(content)) continue;
    const isLast = end > 0 && /^\s*[A-Za-z0-9+/=]+$/.test(content) && !/^[A-Z]?[a-z]+$/.test(content);
    if (!isLast && !/^\s*[A-Za-z0-9+/=]{16}|[A-Za-z0-9+/=]{40}/.test(content)) break;
    end = at;
  }
  return end;
}

function bodyBefore(text: string, limit: number, end: number): Span {
  let start = end;
  const lines = text.slice(limit, end).split(/(?<=\n|\\n)/);
  for (const [distance, line] of lines.reverse().entries()) {
    const isShortLast = distance <= 1 && /^\s*[A-Za-z0-9+/=]*(?:\r?\n|\\n)?$/.test(line);
    if (!isShortLast && !/[A-Za-z0-9+/=]{40}/.test(line)) break;
    start -= line.length;
  }
  return ENCODED.test(text.slice(start, end)) ? [start, end] : [end, end];
}
