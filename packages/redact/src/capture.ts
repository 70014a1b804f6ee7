import { looksRandom } from "./looks.js";
import { mask, type Span } from "./spans.js";

export interface CapturedText {
  /** Redacted and well-formed. Past 64 KiB: the first and last 32 KiB around a note of what was left out. */
  text: string;
  /** How many bytes were written in all. */
  bytes: number;
  truncated: boolean;
}

export interface Capture {
  /** Copies what it needs, so the caller may reuse the chunk. */
  write(chunk: Uint8Array): void;
  end(): CapturedText;
}

const KEPT = 32 * 1024;
/** Each end is scanned with as much again beyond its cut, so that a secret which crosses the cut is recognised. */
const WINDOW = 2 * KEPT;

export function createCapture(find: (text: string) => Span[]): Capture {
  const head = Buffer.allocUnsafe(WINDOW);
  const ring = Buffer.allocUnsafe(WINDOW);
  let bytes = 0;
  return {
    write(chunk) {
      if (bytes < WINDOW) head.set(chunk.subarray(0, WINDOW - bytes), bytes);
      bytes += chunk.length;
      const last = chunk.subarray(Math.max(0, chunk.length - WINDOW));
      const at = (bytes - last.length) % WINDOW;
      ring.set(last.subarray(0, WINDOW - at), at);
      ring.set(last.subarray(WINDOW - at));
    },
    end() {
      if (bytes <= WINDOW) {
        const text = head.toString("utf8", 0, bytes);
        return { text: mask(text, find(text)), bytes, truncated: false };
      }
      const first = halves(head);
      const last = halves(Buffer.concat([ring.subarray(bytes % WINDOW), ring.subarray(0, bytes % WINDOW)]));
      const text = [
        mask(first.text, find(first.text), 0, first.cut),
        `[... ${bytes - first.cutByte - (WINDOW - last.cutByte)} bytes left out ...]`,
        mask(last.text, [...find(last.text), ...orphanedValue(last.text)], last.cut),
      ].join("\n");
      return { text, bytes, truncated: true };
    },
  };
}

/** Decodes a window, and finds the character boundary nearest its middle. */
function halves(window: Buffer): { text: string; cut: number; cutByte: number } {
  let cutByte = KEPT;
  while (cutByte > KEPT - 3 && (window.readUInt8(cutByte) & 0xc0) === 0x80) cutByte--;
  const before = window.toString("utf8", 0, cutByte);
  return { text: before + window.toString("utf8", cutByte), cut: before.length, cutByte };
}

/** A random run that began before the window has lost the name that might have marked it as secret. */
function orphanedValue(text: string): Span[] {
  const run = /^[\w+/=.%~-]*/.exec(text)?.[0] ?? "";
  return looksRandom(run) ? [[0, run.length]] : [];
}
