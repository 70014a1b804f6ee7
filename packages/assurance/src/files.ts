import { statSync } from "node:fs";
import { relative, resolve } from "node:path";
import {
  couldNot,
  plainText,
  readBounded,
  realLocation,
  relativeInside,
  resolveInside,
  sha256Hex,
} from "@counterfoil/core/internal";
import { AssuranceError } from "./failure.js";

/** Some 30,000 designed obligations. */
export const MAX_DOCUMENT_BYTES = 32 * 1024 * 1024;

export interface RootOption {
  /** The folder that paths are relative to, and may not leave. Default: the working folder. */
  root?: string | undefined;
}

export interface ConfinedFile {
  /** Relative to the root. */
  path: string;
  bytes: Buffer;
  digest: string;
}

export const digestOf = (data: string | Uint8Array) => `sha256:${sha256Hex(data)}`;

/** Reads a regular file that lies inside the root, links followed. */
export function readInside(root: string, path: string): ConfinedFile {
  if (path.trim() === "" || path.includes("\0") || path.split("/").includes("..")) {
    throw new AssuranceError("invalid_path", `"${path}" is not a usable path; give one inside the root, with no ".."`, {
      path,
    });
  }
  try {
    const real = resolveInside(root, path);
    // Opening a pipe would wait for ever.
    if (!statSync(real).isFile()) throw new AssuranceError("not_a_file", `${path} is not a regular file`);
    const bytes = readBounded(real, MAX_DOCUMENT_BYTES);
    const inner = relativeInside(root, resolve(root, path)) ?? relative(realLocation(root), real);
    return { path: inner, bytes, digest: digestOf(bytes) };
  } catch (error) {
    const { code, message } = couldNot(`read ${path}`, error);
    throw new AssuranceError(code, message, { path });
  }
}

/** Whether the bytes would have the pinned digest, had a checkout or an editor not changed line endings or a BOM. */
export function differsOnlyInLineEndings(bytes: Buffer, pinned: string): boolean {
  if (digestOf(bytes) === pinned) return false;
  const unix = plainText(bytes).replaceAll("\r", "\n");
  const forms = [unix, unix.replaceAll("\n", "\r\n")].flatMap((text) => [text, `\ufeff${text}`]);
  return forms.some((text) => digestOf(text) === pinned);
}
