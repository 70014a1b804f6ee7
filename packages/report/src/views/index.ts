import { attemptView } from "./attempt.js";
import { checkView, proposalView } from "./check.js";
import { commonView } from "./common.js";
import type { KindView } from "./kind-view.js";
import { observationView } from "./observation.js";
import { codevetterViews, qualificationView } from "./qualification.js";
import { receiptEvidenceView } from "./receipt-evidence.js";
import { runView } from "./run.js";

/**
 * To show a further kind of receipt, turn it into a `View` (../model.ts) with `defineView` in a file beside this one,
 * and list it here. Every format then renders it. A kind that is not listed shows the keys that all ours share.
 */
const VIEWS: readonly KindView[] = [
  runView,
  checkView,
  proposalView,
  observationView,
  qualificationView,
  attemptView,
  // Formats of other tools
  receiptEvidenceView,
  ...codevetterViews,
];

export function viewFor(kind: string): KindView {
  return VIEWS.find((view) => view.kind === kind) ?? commonView;
}
