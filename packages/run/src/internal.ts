// For the other packages. Only what index.ts exports is promised to users.
export * from "./index.js";
export { agentAtWork } from "./open-work/at-work.js";
export { type EditRefusal, noteFinished, refusedEdits } from "./open-work/edits.js";
export { begunScope, isWatched } from "./open-work/records.js";
export { endTurn, noteSaid } from "./open-work/turn-end.js";
export { isUnderRules, type TurnEvent } from "./open-work/turn-rules.js";
export { startSession, startTurn } from "./open-work/turn-start.js";
export type { TestedFolder, TurnTester, TurnTests } from "./open-work/turn-tester.js";
export { diffReceipt, type FileDiff } from "./undo/line-diff.js";
export { pruneCache } from "./undo/prune.js";
export { verdictLine } from "./wording.js";
