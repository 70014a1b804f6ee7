import { type ProductSpec, type ProductSpecReading, readProductSpec } from "@counterfoil/product-spec/internal";
import { AssuranceError, attempt, type Fault, isFailure } from "./failure.js";
import { type ConfinedFile, differsOnlyInLineEndings, readInside } from "./files.js";
import type { OpenSpec } from "./open.js";

export type BindingStatus = "bound" | "stale" | "missing";

export type SubjectFile =
  { status: "missing"; errors: Fault[] } | { status: "bound" | "stale"; file: ConfinedFile; lineEndingsOnly: boolean };

/** The ProductSpec that a spec names, and whether it is still the one that was pinned. */
export function findSubject({ root, document }: OpenSpec): SubjectFile {
  const { path, document_digest: pinned } = document.subject.product_spec;
  const file = attempt(() => readInside(root, path));
  if (isFailure(file)) return { status: "missing", errors: [{ code: file.code, message: file.message }] };
  const status = file.digest === pinned ? "bound" : "stale";
  return { status, file, lineEndingsOnly: differsOnlyInLineEndings(file.bytes, pinned) };
}

/** What is wrong with the binding, if anything. */
export function bindingFault(spec: OpenSpec, subject: SubjectFile) {
  const { path } = spec.document.subject.product_spec;
  if (subject.status === "bound") return undefined;
  if (subject.status === "missing") {
    return { code: "subject_missing", message: `the subject is missing from the root: ${subject.errors[0]?.message}` };
  }
  const message = subject.lineEndingsOnly
    ? `${path} differs from its pin only in line endings or a byte order mark; restore them ("*-spec.md -text" in .gitattributes), or run "counterfoil spec rebind ${spec.path}"`
    : `${path} has changed since it was pinned; run "counterfoil spec rebind ${spec.path}"`;
  return { code: "subject_document_digest_mismatch", message, ...lineEndingDrift(subject) };
}

export function lineEndingDrift(subject: SubjectFile): { line_endings_only?: true } {
  return subject.status === "stale" && subject.lineEndingsOnly ? { line_endings_only: true } : {};
}

export type ExecutableSpec = ProductSpec & { revision: number };

export function executableSpec({ executable, spec }: ProductSpecReading): ExecutableSpec | undefined {
  return executable && spec.revision !== undefined ? { ...spec, revision: spec.revision } : undefined;
}

/** The subject as it is now, pinned or not. Throws if it is missing or its criteria cannot be read. */
export function openSubject(spec: OpenSpec) {
  const { path } = spec.document.subject.product_spec;
  const subject = findSubject(spec);
  if (subject.status === "missing") {
    const message = `the subject of ${spec.path} is missing; its path is taken from the root`;
    throw new AssuranceError("subject_missing", message, { path, errors: subject.errors });
  }
  const reading = readProductSpec(subject.file.bytes);
  const product = executableSpec(reading);
  if (product) return { ...subject, product };
  const errors = [...reading.errors, ...reading.executionErrors];
  throw new AssuranceError("product_spec_not_executable", `evidence cannot be tied to ${path} as it is`, {
    path,
    errors,
  });
}

export function getSubjectBinding(spec: OpenSpec) {
  const declared = spec.document.subject.product_spec;
  const subject = findSubject(spec);
  const head = { subject: declared, subject_status: subject.status, declared_digest: declared.document_digest };
  if (subject.status === "missing") return { ...head, errors: subject.errors };
  const reading = readProductSpec(subject.file.bytes);
  const errors: Fault[] = [...reading.errors, ...reading.executionErrors];
  const current = { current_digest: subject.file.digest, current_revision: reading.spec.revision };
  return { ...head, ...current, ...lineEndingDrift(subject), errors };
}
