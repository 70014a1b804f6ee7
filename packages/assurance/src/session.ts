import { isJsonObject, parseJson, sha256Hex } from "@counterfoil/core/internal";
import { validateAssuranceSpec } from "./document/parse.js";
import { AssuranceError, attempt, type Fault, isFailure } from "./failure.js";
import { type ConfinedFile, differsOnlyInLineEndings, type RootOption } from "./files.js";
import { type OpenSpec, readSpecFile } from "./open.js";
import { bindingFault, findSubject, lineEndingDrift, openSubject } from "./subject.js";

/** Pins the spec and its subject as they are now. Nothing is stored: the caller keeps the result. */
export function beginAssuranceSession(spec: OpenSpec) {
  const { frontmatter, subject: declared } = spec.document;
  const subject = openSubject(spec);
  const drift = bindingFault(spec, subject);
  return {
    session_id: `assurance-session-${sha256Hex([spec.path, spec.digest, subject.file.digest].join("\n")).slice(0, 24)}`,
    assurance_spec: { path: spec.path, revision: frontmatter.assurance_revision, document_digest: spec.digest },
    subject: {
      path: declared.product_spec.path,
      revision: subject.product.revision,
      document_digest: subject.file.digest,
    },
    subject_binding: subject.status,
    ...lineEndingDrift(subject),
    criterion_refs: declared.product_spec.criterion_refs,
    notes: [
      "Nothing is stored for you. Keep this whole value and pass it to the session check.",
      "Both digests cover the files' exact bytes, so any edit counts as a change.",
      ...(drift ? [drift.message] : []),
    ],
    message: "Pinned. Check the session before you edit, and again before you report.",
  };
}

export interface SessionCheckOptions extends RootOption {
  /** What `beginAssuranceSession` returned, or the bytes of its JSON. It wins over the two digests. */
  pin?: unknown;
  specDigest?: string | undefined;
  subjectDigest?: string | undefined;
  /** Echoed in the result. */
  sessionId?: string | undefined;
}

interface PinnedFile {
  path?: string;
  pinned_digest: string;
  current_digest?: string;
  changed: boolean;
  line_endings_only?: true;
}

export interface SessionCheck {
  session_id?: string;
  status: "unchanged" | "assurance_spec_changed" | "subject_changed" | "both_changed" | "invalid_current";
  recommended_action: "continue_against_pinned" | "replan_before_continuing" | "resolve_invalid_current";
  assurance_spec: PinnedFile;
  subject: PinnedFile;
  errors: Fault[];
}

export function checkAssuranceSession(path: string, options: SessionCheckOptions): SessionCheck {
  const { root = ".", sessionId } = options;
  const pinned = pinnedDigests(options);
  const unreadSubject = { pinned_digest: pinned.subject, changed: false };
  const result = (assurance_spec: PinnedFile, subject: PinnedFile, errors: Fault[]): SessionCheck => ({
    ...(sessionId !== undefined && { session_id: sessionId }),
    ...classify(assurance_spec.changed, subject.changed, errors),
    assurance_spec,
    subject,
    errors,
  });

  const file = attempt(() => readSpecFile(root, path));
  if (isFailure(file)) {
    if (file.code !== "file_not_found") throw new AssuranceError(file.code, file.message, { path });
    return result(compare(path, pinned.spec), unreadSubject, [{ code: file.code, message: file.message }]);
  }
  const spec = compare(file.path, pinned.spec, file);
  const { document, errors } = validateAssuranceSpec(file.bytes);
  if (!document) return result(spec, unreadSubject, errors);

  const subjectPath = document.subject.product_spec.path;
  const subject = findSubject({ root, path: file.path, digest: file.digest, document });
  if (subject.status === "missing") return result(spec, compare(subjectPath, pinned.subject), subject.errors);
  return result(spec, compare(subjectPath, pinned.subject, subject.file), []);
}

function compare(path: string, pinned: string, file?: ConfinedFile): PinnedFile {
  return {
    path,
    pinned_digest: pinned,
    ...(file && { current_digest: file.digest }),
    changed: file?.digest !== pinned,
    ...(file && differsOnlyInLineEndings(file.bytes, pinned) && { line_endings_only: true }),
  };
}

function classify(
  spec: boolean,
  subject: boolean,
  errors: Fault[],
): Pick<SessionCheck, "status" | "recommended_action"> {
  if (errors.length > 0) return { status: "invalid_current", recommended_action: "resolve_invalid_current" };
  if (!spec && !subject) return { status: "unchanged", recommended_action: "continue_against_pinned" };
  const status = spec && subject ? "both_changed" : spec ? "assurance_spec_changed" : "subject_changed";
  return { status, recommended_action: "replan_before_continuing" };
}

function pinnedDigests({ pin, specDigest, subjectDigest }: SessionCheckOptions): { spec: string; subject: string } {
  if (pin !== undefined) {
    const value = pin instanceof Uint8Array ? parsePin(pin) : pin;
    const digestAt = (key: string) => {
      const part = isJsonObject(value) ? value[key] : undefined;
      return normalDigest(isJsonObject(part) ? part.document_digest : undefined, `the pin's ${key}.document_digest`);
    };
    return { spec: digestAt("assurance_spec"), subject: digestAt("subject") };
  }
  if (specDigest === undefined || subjectDigest === undefined) {
    throw new AssuranceError(
      "session_pin_required",
      "give the pin that session begin returned, or both of its digests",
    );
  }
  return {
    spec: normalDigest(specDigest, "the spec digest"),
    subject: normalDigest(subjectDigest, "the subject digest"),
  };
}

function parsePin(bytes: Uint8Array): unknown {
  const parsed = parseJson(bytes);
  if (parsed.ok) return parsed.value;
  const message = 'the pin is not JSON; save the output of "session begin --json"';
  throw new AssuranceError("invalid_session_pin", message, { errors: parsed.findings });
}

function normalDigest(value: unknown, name: string): string {
  const hex =
    typeof value === "string" ? /^(?:sha256:)?([0-9a-f]{64})$/.exec(value.trim().toLowerCase())?.[1] : undefined;
  if (hex === undefined)
    throw new AssuranceError("invalid_session_pin", `${name} must be 64 hex digits, with or without "sha256:"`);
  return `sha256:${hex}`;
}
