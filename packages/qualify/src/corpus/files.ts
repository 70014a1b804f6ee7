import { lstatSync, mkdirSync, readFileSync, realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import { couldNot, type Finding, parseJson, plainText, relativeInside, sha256Hex } from "@counterfoil/core/internal";
import { checkShape, type DocumentKind } from "@counterfoil/receipts/internal";
import writeFileAtomic from "write-file-atomic";
import { Refusal } from "../model.js";

const KIB = 1024;
/** CodeVetter's own two limits, and ours for all else. */
export const MAX_BYTES = { document: 256 * KIB, program: KIB * KIB, large: 64 * KIB * KIB };

export interface Pin {
  path: string;
  sha256: string;
}

/** Reads a regular file that is inside `folder`, also once links are resolved. Throws a `Refusal` otherwise. */
export function readInside(folder: string, path: string, maxBytes: number): Buffer {
  const file = join(folder, path);
  const refuse = (code: string, cause: string) => Refusal.of(code, file, cause);
  try {
    const stats = lstatSync(file);
    if (stats.isSymbolicLink()) throw refuse("symlink", "this is a symbolic link; put the file itself here");
    if (!stats.isFile()) throw refuse("not_a_file", "this is not a regular file");
    if (relativeInside(realpathSync.native(folder), realpathSync.native(file)) === undefined) {
      throw refuse("path_outside_root", `this path leads outside ${folder}`);
    }
    if (stats.size === 0) throw refuse("empty_file", "this file is empty");
    if (stats.size > maxBytes) throw refuse("too_large", `this file has ${stats.size} bytes; the limit is ${maxBytes}`);
    return readFileSync(file);
  } catch (error) {
    if (error instanceof Refusal) throw error;
    const { code, message } = couldNot("read this file", error);
    throw refuse(code, message);
  }
}

export function readPinned(folder: string, { path, sha256 }: Pin, maxBytes: number): Buffer {
  const bytes = readInside(folder, path, maxBytes);
  const found = sha256Hex(bytes);
  if (found === sha256) return bytes;
  const isConverted = bytes.includes("\r\n") && sha256Hex(plainText(bytes)) === sha256;
  const advice = isConverted
    ? 'its line endings became CRLF; restore them, and put "* -text" in the corpus\'s .gitattributes'
    : "if the edit was meant, run task seal";
  const message = `hash drift: its sha256 is ${found.slice(0, 12)}, but ${sha256.slice(0, 12)} is recorded; ${advice}`;
  throw Refusal.of("hash_mismatch", join(folder, path), message);
}

/** Every fault of shape or, in a well-shaped document, of its own rules. */
export function faultsOf<T>(kind: DocumentKind<T>, value: unknown): Finding[] {
  const shaped = checkShape(kind.schema, value);
  if (!shaped.ok) return shaped.findings;
  return (kind.check?.(shaped.value, "") ?? []).map((fault) => ({ ...fault, severity: "error" }));
}

/** Strict JSON, and the way to put findings at their place in `file`. */
export function parseFile(file: string, bytes: Uint8Array) {
  const parsed = parseJson(bytes);
  if (!parsed.ok) throw new Refusal(parsed.findings.map((finding) => ({ ...finding, path: file })));
  const place = (finding: Finding): Finding => ({ ...finding, path: file, ...parsed.locate(finding.pointer ?? "") });
  return { value: parsed.value, place };
}

export function parseAs<T>(kind: DocumentKind<T>, file: string, bytes: Uint8Array): T {
  const { value, place } = parseFile(file, bytes);
  const faults = faultsOf(kind, value);
  if (faults.length > 0) throw new Refusal(faults.map(place));
  return value as T;
}

export const jsonText = (value: unknown) => `${JSON.stringify(value, null, 2)}\n`;

export function writeWhole(file: string, content: string | Buffer): void {
  try {
    mkdirSync(dirname(file), { recursive: true });
    writeFileAtomic.sync(file, content);
  } catch (error) {
    throw couldNot(`write ${file}`, error);
  }
}
