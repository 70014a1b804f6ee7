import { appendFileSync, statSync } from "node:fs";
import { couldNot } from "@counterfoil/core/internal";
import { buildReport, REPORT_FORMATS, type Report, renderJobSummary, renderReport } from "@counterfoil/report/internal";
import { oneOf } from "../../frame/arguments.js";
import { defineCommand } from "../../frame/command.js";
import { TRUST_FLAGS, VERDICT_EXITS, verifyOptions } from "./trust-flags.js";

export default defineCommand({
  operands: ["PATH..."],
  flags: {
    format: { value: "FORMAT", help: `One of ${REPORT_FORMATS.join(", ")} (default: text)` },
    latest: { help: "Let the newest receipt of each task decide; earlier ones are still shown" },
    claims: {
      value: "RUN.json",
      repeats: true,
      help: "Show the claims in this agent's report beside the observed criteria",
    },
    ...TRUST_FLAGS,
  },
  example: "report receipts --format html > report.html",
  async run({ flags, operands }) {
    const format = oneOf("--format", flags.format ?? "text", REPORT_FORMATS);
    const claims = flags.claims && (await import("../spec/claims.js")).ingestClaims(flags.claims, flags.against);
    const report = await buildReport(operands, { ...verifyOptions(flags), latest: flags.latest, claims });
    const outcome = { exit: VERDICT_EXITS[report.status], json: report };
    if (format === "github") appendJobSummary(report, process.env.GITHUB_STEP_SUMMARY);
    const document = renderReport(report, format);
    return format === "text" ? { ...outcome, stdout: document.trimEnd().split("\n") } : { ...outcome, document };
  },
});

function appendJobSummary(report: Report, path: string | undefined): void {
  try {
    if (path) appendFileSync(path, renderJobSummary(report, statSync(path, { throwIfNoEntry: false })?.size));
  } catch (error) {
    throw couldNot(`write the job summary to ${path}`, error);
  }
}
