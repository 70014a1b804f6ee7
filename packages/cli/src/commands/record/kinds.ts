import { CORPUS_KINDS } from "@counterfoil/qualify";
import type { DocumentKind } from "@counterfoil/receipts";
import { SPEC_KINDS } from "../spec/kinds.js";
import type { TextKind } from "./text-kind.js";

/**
 * JSON kinds whose rules need a package above `receipts`; they come before the built-in ones.
 * Every `validate` loads this file, so let `against` reach its package with `import()`.
 */
export const UPPER_KINDS: readonly DocumentKind[] = CORPUS_KINDS;

/** Documents that are not JSON, or have error codes of their own, which `validate` knows by their file name. */
export const TEXT_KINDS: readonly TextKind[] = [...SPEC_KINDS];
