import { basename } from "node:path";
import {
  closestName,
  errorCode,
  type Finding,
  hasErrors,
  isCounterfoilError,
  isJsonObject,
  parseJson,
  readBounded,
} from "@counterfoil/core/internal";
import { KINDS } from "./kinds/index.js";
import { asFinding, type DocumentKind, type Fault } from "./kinds/kind.js";
import { LEDGER_NAME } from "./ledger.js";
import { parseLedger } from "./ledger-chain.js";
import { receiptDigest } from "./seal.js";
import { checkShape } from "./shape.js";
import { MAX_DOCUMENT_BYTES, tooLarge } from "./size-limit.js";

export interface ValidateOptions {
  /** Further kinds, which come before the built-in ones. */
  kinds?: readonly DocumentKind[];
}

export interface Validation {
  valid: boolean;
  /** The name of its schema, such as `run.v1`; null if it was not recognised. */
  kind: string | null;
  findings: Finding[];
}

export interface Inspection {
  kind?: DocumentKind;
  /** The parsed JSON, whatever its shape. */
  value?: unknown;
  /** Whether `value` fits the schema of `kind`. */
  shaped: boolean;
  findings: Finding[];
}

/**
 * Recognises a document, then checks its shape and inner consistency. Only `counterfoil.json` and `ledger.jsonl`
 * need their `fileName`.
 */
export function validateDocument(
  input: string | Uint8Array,
  { fileName = "", ...options }: ValidateOptions & { fileName?: string } = {},
): Validation {
  if (fileName.endsWith(LEDGER_NAME)) {
    const { findings } = parseLedger(Buffer.from(input));
    return { valid: !hasErrors(findings), kind: "ledger-entry.v1", findings };
  }
  const { kind, findings } = inspect(input, fileName, options);
  return { valid: !hasErrors(findings), kind: kind?.name ?? null, findings };
}

/** `validateDocument` for a file. Throws if it cannot be read. */
export function validateFile(path: string, options: ValidateOptions = {}): Validation {
  try {
    return validateDocument(readBounded(path, MAX_DOCUMENT_BYTES), { ...options, fileName: basename(path) });
  } catch (error) {
    if (errorCode(error) !== "too_large") throw error;
    return { valid: false, kind: null, findings: [tooLarge()] };
  }
}

/** `digestIsSound` says that the `sha256` of these very bytes has been checked already. */
export function inspect(
  input: string | Uint8Array,
  fileName: string,
  { kinds }: ValidateOptions,
  digestIsSound = false,
): Inspection {
  const parsed = parseJson(input);
  if (!parsed.ok) return { shaped: false, findings: parsed.findings };
  const { value, text, locate } = parsed;
  const located = (findings: Finding[]) => {
    const placed = findings.map((each) => ({ ...each, ...locate(each.pointer ?? "") }));
    return placed.sort((a, b) => a.line - b.line || a.column - b.column);
  };

  const known = kinds?.length ? [...kinds, ...KINDS] : KINDS;
  const kind = isJsonObject(value) ? recognise(value, fileName, known) : undefined;
  if (!kind || !isJsonObject(value))
    return { value, shaped: false, findings: located([asFinding(stranger(value, known))]) };

  const shape = checkShape(kind.schema, value);
  const faults = [
    ...(shape.ok ? ruleFaults(kind, value, text) : []),
    ...(kind.receipt?.sealed && !digestIsSound ? sealFaults(value) : []),
  ];
  const findings = [...(shape.ok ? [] : shape.findings), ...faults.map(asFinding)];
  return { kind, value, shaped: shape.ok, findings: located(findings) };
}

function recognise(value: Record<string, unknown>, fileName: string, kinds: readonly DocumentKind[]) {
  return (
    kinds.find(({ version }) => version !== undefined && version === value.schema_version) ??
    kinds.find((kind) => kind.recognises?.(value, fileName))
  );
}

function stranger(value: unknown, kinds: readonly DocumentKind[]): Fault {
  const version = isJsonObject(value) ? value.schema_version : undefined;
  if (!isJsonObject(value) || version === undefined) {
    const cause = isJsonObject(value) ? "it has no schema_version" : "it is not a JSON object";
    return { code: "unknown_kind", pointer: "", message: `not a document that Counterfoil knows: ${cause}` };
  }
  const pointer = "/schema_version";
  const shown = `schema_version ${JSON.stringify(version).slice(0, 80)}`;
  const versions = kinds.flatMap((kind) => kind.version ?? []);
  const family = (name: unknown) => String(name).replace(/\.v[\d.]+$/, "");
  const siblings =
    "receipt" in value
      ? ["1"]
      : versions.filter((each) => typeof version === "string" && family(each) === family(version));
  if (siblings.length > 0) {
    const message = `${shown} is an unknown version; this release reads ${siblings.join(" and ")}, so upgrade Counterfoil`;
    return { code: "unknown_version", pointer, message };
  }
  const near = typeof version === "string" ? closestName(version.slice(0, 80), versions) : undefined;
  const advice = near ? `did you mean "${near}"?` : "a newer Counterfoil may know it";
  return { code: "unknown_kind", pointer, message: `${shown} is an unknown kind of document; ${advice}` };
}

function ruleFaults(kind: DocumentKind, document: Record<string, unknown>, text: string): Fault[] {
  try {
    const status = kind.receipt?.status?.(document);
    const faults = kind.check?.(document, text) ?? [];
    if (status === undefined || status === document.status) return faults;
    const message = `status is "${document.status}", but the receipt's own content gives "${status}"`;
    return [{ code: "status_mismatch", pointer: "/status", message }, ...faults];
  } catch (error) {
    if (!isCounterfoilError(error) || error.code !== "invalid_pattern") throw error;
    return [{ code: error.code, pointer: "scope" in document ? "/scope" : "", message: error.message }];
  }
}

function sealFaults(receipt: Record<string, unknown>): Fault[] {
  // The schema has already named a digest that is absent or malformed.
  if (typeof receipt.sha256 !== "string" || !/^[0-9a-f]{64}$/.test(receipt.sha256)) return [];
  try {
    if (receiptDigest(receipt) === receipt.sha256) return [];
  } catch {
    return [{ code: "invalid_unicode", pointer: "", message: "a string holds half of a surrogate pair" }];
  }
  const message = "sha256 does not match the content; the receipt was edited after it was written";
  return [{ code: "digest_mismatch", pointer: "/sha256", message }];
}
