import type { Limitation } from "@counterfoil/core/internal";
import type { CheckReceipt } from "@counterfoil/receipts";

/** The part that check and proposal receipts share, already redacted. */

export type Judgement = Pick<CheckReceipt, "settings" | "runs" | "tests" | "waived" | "findings" | "extensions"> & {
  limitations: Limitation[];
};
