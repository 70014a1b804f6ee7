import { type DocumentKind, QUALIFICATION_KINDS } from "@counterfoil/receipts/internal";
import type { AnyReceipt } from "./kept.js";

/** For the `kinds` option of `verifyReceipts`: with these, `against` may name a corpus. */
export const CORPUS_KINDS: readonly DocumentKind[] = QUALIFICATION_KINDS.map((kind) => ({
  ...kind,
  receipt: {
    sealed: false,
    ...kind.receipt,
    against: async (receipt, source) => (await import("./against.js")).matchCorpus(receipt as AnyReceipt, source),
  },
}));
