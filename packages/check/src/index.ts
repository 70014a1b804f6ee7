export { listChanges } from "./changes.js";
export { type CheckOptions, checkChange } from "./check-change.js";
export { type Judgement, judgeTests, type Trial, untested } from "./judge-tests.js";
export { openReceiptsFolder, type ReceiptsFolder } from "./receipts-folder.js";
export { settleTrial, type TrialOptions } from "./settings.js";
export { summarize } from "./wording.js";
