import { type Finding, readBounded } from "@counterfoil/core/internal";
import type { AssuranceSpecDocument, Diagnostic } from "./document/model.js";
import { validateAssuranceSpec } from "./document/parse.js";
import { AssuranceError, attempt, invalidDocument, isFailure } from "./failure.js";
import { type ConfinedFile, MAX_DOCUMENT_BYTES, type RootOption, readInside } from "./files.js";

export const SPEC_SUFFIX = ".assurance-spec.md";

/** A valid AssuranceSpec, as it stands on disk. */
export interface OpenSpec {
  root: string;
  /** Relative to the root. */
  path: string;
  digest: string;
  document: AssuranceSpecDocument;
}

export interface FileValidation {
  path: string;
  valid: boolean;
  errors: Diagnostic[];
  warnings: Diagnostic[];
}

export function readSpecFile(root: string, path: string): ConfinedFile {
  if (path.endsWith(SPEC_SUFFIX)) return readInside(root, path);
  throw new AssuranceError("invalid_assurance_spec_path", `${path} does not end in ${SPEC_SUFFIX}`, { path });
}

/** Throws an `AssuranceError` if the file is missing, outside the root or invalid. */
export function openAssuranceSpec(path: string, { root = "." }: RootOption = {}): OpenSpec {
  const file = readSpecFile(root, path);
  const { document, errors } = validateAssuranceSpec(file.bytes);
  if (!document) throw invalidDocument("AssuranceSpec", errors, file.path);
  return { root, path: file.path, digest: file.digest, document };
}

/** Validates a file of any name, anywhere. One that cannot be read is invalid, with the cause as its error. */
export function validateAssuranceSpecFile(path: string): FileValidation & { document?: AssuranceSpecDocument } {
  const bytes = attempt(() => readBounded(path, MAX_DOCUMENT_BYTES));
  if (!isFailure(bytes)) return { path, ...validateAssuranceSpec(bytes) };
  const error: Finding = { code: bytes.code, message: bytes.message, severity: "error" };
  return { path, valid: false, errors: [error], warnings: [] };
}
