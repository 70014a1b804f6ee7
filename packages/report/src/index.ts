export { buildReport, type ReportOptions } from "./build.js";
export { codeTables, type Explanation, explainCode } from "./codes/index.js";
export type { CodeTable } from "./codes/model.js";
export { renderJobSummary } from "./formats/github.js";
export type { Claims, Entry, Report, Task, Verdict } from "./model.js";
export { REPORT_FORMATS, type ReportFormat, renderReport } from "./render.js";
export { verdictLines } from "./verdict.js";
