import type { Report } from "../model.js";
import { type Alert, alertsOf, testTexts } from "./alerts.js";
import { renderMarkdown } from "./markdown.js";
import { capped, headline, inert } from "./selection.js";

const MOST_PER_LEVEL = 10;
/** GitHub cuts a message at 4,096 characters. */
const TESTS = { most: 20, characters: 190 };
const MAX_SUMMARY_BYTES = 1024 * 1024;
const COMMANDS = { error: "error", warning: "warning", info: "notice" };

/** Workflow commands, no more of each level than GitHub keeps for a step. Users' text stands only inside them. */
export function renderAnnotations(report: Report): string {
  const alerts = alertsOf(report);
  const tests = capped(
    testTexts(report),
    TESTS.most,
    (line) => data(line, TESTS.characters),
    (more) => `${more}; see the job summary`,
  );
  const lines = Object.entries(COMMANDS).flatMap(([severity, command]) => {
    const level = alerts.filter((alert) => alert.severity === severity);
    const listing =
      command === "notice" && tests.length > 0 ? [`::notice title=Counterfoil%3A the tests::${tests.join("%0A")}`] : [];
    const room = MOST_PER_LEVEL - listing.length;
    const shown = level.length > room ? level.slice(0, room - 1) : level;
    const rest = level.length - shown.length;
    const more = rest > 0 ? [`::${command} title=Counterfoil::and ${rest} more; see the job summary`] : [];
    return [...listing, ...shown.map((alert) => annotation(command, alert)), ...more];
  });
  return `${[...lines, `[${headline(report).toUpperCase()}] ${report.summary}`].join("\n")}\n`;
}

/** Markdown to append to the job summary, which already holds `usedBytes` of the 1 MiB that GitHub takes. */
export function renderJobSummary(report: Report, usedBytes = 0): string {
  const page = renderMarkdown(report, MAX_SUMMARY_BYTES - usedBytes - 2);
  return usedBytes > 0 && page !== "" ? `\n\n${page}` : page;
}

const data = (text: string, most = 1000) => inert(text, most).replaceAll("%", "%25");

function annotation(command: string, { path, line, title, message, code, id, placeless }: Alert): string {
  const property = (text: string) => text.replace(/[%:,\r\n]/g, encodeURIComponent);
  // GitHub finds the file by its exact name, so line breaks in it are encoded rather than spelled out.
  const file = property(path.replace(/[^\r\n]+/g, (run) => inert(run)));
  const place = placeless ? "" : `file=${file}${line === undefined ? "" : `,line=${line}`},`;
  return `::${command} ${place}title=${property(inert(`Counterfoil: ${title}`, 200))}::${data(`${message} [${code}]${id ? ` (id ${id})` : ""}`)}`;
}
