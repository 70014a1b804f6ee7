// For the other packages. Only what index.ts exports is promised to users.

export { findingLine } from "./formats/findings.js";
export * from "./index.js";
export type { ShownFinding } from "./model.js";
export { followProgress } from "./progress.js";
export { REPORT_FORMATS } from "./render.js";
export { openLines, verdictLines } from "./verdict.js";
export { shownFindings } from "./views/check-findings.js";
