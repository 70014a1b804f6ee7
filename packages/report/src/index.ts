export { buildReport, type ReportOptions } from "./build.js";
export { codeTables, type Explanation, explainCode } from "./codes/index.js";
export type { CodeTable } from "./codes/model.js";
export { renderJobSummary } from "./formats/github.js";
export type { Report } from "./model.js";
export { type ReportFormat, renderReport } from "./render.js";
export { reviewOf } from "./verdict.js";
