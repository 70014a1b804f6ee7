import { type Finding, isJsonObject } from "@counterfoil/core/internal";
import type { Schema } from "../shape.js";

/** A way in which a well-shaped document contradicts itself. */
export interface Fault<Code extends string = string> {
  code: Code;
  /** The JSON Pointer of the value at fault. */
  pointer: string;
  message: string;
}

/** The folder that a receipt is being matched to. */
export interface Source {
  dir: string;
  /** Compares the folder's tree digest with one that a receipt recorded; null means that it recorded none. */
  matchTree(digest: string | null, receiptsFolder: string | null, trackedIgnored?: unknown): Promise<SourceMatch>;
}

/** One side of a receipt's `tracked_ignored` extension, unchecked. Receipts of the first release have none. */
export function trackedIgnoredIn({ extensions }: { extensions?: object }, side: "before" | "after"): unknown {
  const sides = isJsonObject(extensions) ? extensions.tracked_ignored : undefined;
  return isJsonObject(sides) ? sides[side] : undefined;
}

export type SourceMatch = { answer: "pass" } | { answer: "stale" | "unknown"; message: string };

/** All that `validate` and `verify` need to know about one kind of JSON document. */
export interface DocumentKind<T = unknown, Code extends string = string> {
  /** Its file in `schemas/`, such as `run.v1`. */
  name: string;
  schema: Schema<T>;
  /** The `schema_version` that marks it. A kind without one is known by `recognises`. */
  version?: string;
  /** Asked only when no kind has the document's `schema_version`. Be lenient: the schema names what is wrong. */
  recognises?(value: Record<string, unknown>, fileName: string): boolean;
  /** The meaning of each code that `check` can give. Each needs a fixture in `conformance/`. */
  codes?: Record<Code, string>;
  /** Runs on a well-shaped document. `text` is its decoded source. */
  check?(document: NoInfer<T>, text: string): Fault<NoInfer<Code>>[];
  /** Present for receipts, which `verify` and `report` take. */
  receipt?: ReceiptRules<NoInfer<T>>;
}

export interface ReceiptRules<T> {
  /** True for ours: it has a `sha256` over its other keys, and a line in its folder's ledger. */
  sealed: boolean;
  /** The name of a copy that we publish, which may stand in a folder that has no ledger. */
  copyName?(receipt: T): string;
  /** Derives `status` from the rest; the stored one must agree. */
  status?(receipt: T): string;
  /** What it speaks of, if not the whole tree. In a folder, `--against` asks the newest receipt of each subject. */
  subject?(receipt: T): string;
  /** Whether the source is still what the receipt was about. Absent if the format cannot tell. */
  against?(receipt: T, source: Source): Promise<SourceMatch>;
}

/** Holds `check` to the declared `codes`, then forgets the type, so that kinds fit in one list. */
export function defineKind<T, Code extends string = never>(kind: DocumentKind<T, Code>): DocumentKind {
  return kind;
}

/** The codes that a document of any kind can earn. */
export const COMMON_CODES = {
  too_large: "The file is larger than 256 MiB.",
  too_deep: "The JSON is nested deeper than 100 levels.",
  invalid_json: "The text is not JSON: empty, truncated or malformed.",
  duplicate_key: "An object has the same key twice, which parsers would read differently.",
  number_out_of_range: "A number is too large for a double.",
  unknown_kind: "The JSON is no document that Counterfoil knows.",
  unknown_version: "The kind is known, but not this version of it.",
  missing_key: "A required key is absent.",
  unknown_key: "A key is not in the schema.",
  wrong_type: "A value has the wrong JSON type.",
  invalid_value: "A value is outside what the schema allows.",
  invalid_unicode: "A sealed receipt holds half of a surrogate pair, so it has no canonical form.",
  invalid_pattern: "A recorded scope pattern is one that the matcher refuses.",
  digest_mismatch: "`sha256` is not the digest of the content.",
  status_mismatch: "`status` does not follow from the content.",
};

export function asFinding({ code, pointer, message }: Fault): Finding {
  return { code, severity: "error", message, pointer };
}
