import { sha256Hex } from "@counterfoil/core";
import { codeTables } from "../codes/index.js";
import type { Report } from "../model.js";
import { type Alert, alertsOf, testTexts } from "./alerts.js";
import { lineHashesOf } from "./line-hash.js";
import { capped, inert, notObserved } from "./selection.js";

/** GitHub keeps no more than this many results of a run. */
const MOST_RESULTS = 5000;

export function renderSarif(report: Report): string {
  const alerts = alertsOf(report);
  const kept = alerts.slice(0, MOST_RESULTS);
  const notes = [
    ...(alerts.length > kept.length ? [`${alerts.length - kept.length} further results are left out`] : []),
    ...capped(testTexts(report), MOST_RESULTS, String, (more) => `${more} tests are left out`),
    ...notObserved(report).map(({ message }) => `not observed: ${message}`),
  ];
  const files = new Map([...new Set(kept.map(({ path }) => path))].map((path) => [path, lineHashesOf(path)]));
  const run = {
    tool: { driver: { name: "Counterfoil", rules: [...new Set(kept.map(({ code }) => code))].map(rule) } },
    invocations: [
      {
        executionSuccessful: true,
        toolExecutionNotifications: notes.map((note) => ({ level: "note", message: plain(note) })),
      },
    ],
    results: kept.map((alert) => result(alert, files.get(alert.path))),
  };
  const log = { $schema: "https://json.schemastore.org/sarif-2.1.0.json", version: "2.1.0", runs: [run] };
  return `${JSON.stringify(log, null, 2)}\n`;
}

function rule(id: string) {
  const name = id.replaceAll("_", " ").replace(/^./, (first) => first.toUpperCase());
  const known = codeTables()
    .flatMap(({ entries }) => entries)
    .find(({ code }) => code === id);
  const more = "Run counterfoil report on the receipts folder to see this finding with its evidence.";
  return {
    id,
    shortDescription: { text: name },
    fullDescription: {
      text: known?.meaning ?? `${name}: Counterfoil found this in a receipt, or in the record that holds it.`,
    },
    help: { text: known?.remedy ? `${known.remedy} ${more}` : more },
  };
}

function result(
  { code, severity, message, path, line = 1, column = 1, title, id, tests }: Alert,
  hashOf: ReturnType<typeof lineHashesOf>,
) {
  const own = sha256Hex(JSON.stringify([code, path, message, title])).slice(0, 32);
  const uri = path.toWellFormed().split("/").map(encodeURIComponent).join("/");
  const region = { startLine: line, startColumn: column, endLine: line, endColumn: column + 1 };
  return {
    ruleId: code,
    level: severity === "info" ? "note" : severity,
    message: plain(`${message} (${title})`),
    locations: [{ physicalLocation: { artifactLocation: { uri }, region } }],
    ...(id && { properties: { id, tests: tests?.map((test) => inert(test)) } }),
    partialFingerprints: {
      // GitHub works this out again from the file, and warns if it differs. It has none for a file that is gone.
      primaryLocationLineHash: hashOf?.(line) ?? `${own.slice(0, 16)}:1`,
      "counterfoilFinding/v1": own,
    },
  };
}

/** Even in SARIF's plain text, square brackets make a link and braces a placeholder. */
function plain(text: string): { text: string } {
  return {
    text: inert(text, 1000)
      .replace(/[\\[\]]/g, "\\$&")
      .replace(/[{}]/g, "$&$&"),
  };
}
