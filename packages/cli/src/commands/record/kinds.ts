import { CORPUS_KINDS } from "@counterfoil/qualify";
import type { DocumentKind, Validation } from "@counterfoil/receipts";
import { SPEC_KINDS } from "../spec/kinds.js";

/**
 * JSON kinds whose rules need a package above `receipts`; they come before the built-in ones.
 * Every `validate` loads this file, so let `against` reach its package with `import()`.
 */
export const UPPER_KINDS: readonly DocumentKind[] = CORPUS_KINDS;

export interface TextKind {
  /** The folder of its fixtures in `conformance/`. */
  name: string;
  claims(path: string): boolean;
  /** Reaches its package with `import()`. */
  validate(path: string): Promise<Validation>;
}

/** Documents that are not JSON, or have error codes of their own, which `validate` knows by their file name. */
export const TEXT_KINDS: readonly TextKind[] = [...SPEC_KINDS];
