import { renderAnnotations } from "./formats/github.js";
import { renderHtml } from "./formats/html.js";
import { renderJunit } from "./formats/junit.js";
import { renderMarkdown } from "./formats/markdown.js";
import { renderSarif } from "./formats/sarif.js";
import { renderText } from "./formats/text.js";
import type { Report } from "./model.js";

export const REPORT_FORMATS = ["text", "markdown", "html", "junit", "sarif", "github"] as const;
export type ReportFormat = (typeof REPORT_FORMATS)[number];

const RENDERERS: Record<ReportFormat, (report: Report) => string> = {
  text: renderText,
  markdown: renderMarkdown,
  html: renderHtml,
  junit: renderJunit,
  sarif: renderSarif,
  github: renderAnnotations,
};

/** `github` gives the annotations; `renderJobSummary` gives the page that goes with them. */
export function renderReport(report: Report, format: ReportFormat): string {
  return RENDERERS[format](report);
}
