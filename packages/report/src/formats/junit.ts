import type { Finding } from "@counterfoil/core";
import type { Entry, Report } from "../model.js";
import { type Markup, markup, preformatted } from "./markup.js";
import { entriesOf, findingText, hasFailed, inert, isCaveat, notObserved } from "./selection.js";

interface Case {
  classname: string;
  name: string;
  seconds?: number;
  outcome: "failure" | "skipped" | undefined;
  message: string;
  findings: Finding[];
}

/** One case for each receipt, and one for the record. What is unverified or superseded is skipped, never passed. */
export function renderJunit(report: Report): string {
  const record: Case = {
    classname: "counterfoil.record",
    name: "the record verifies",
    outcome: report.record.ok ? undefined : "failure",
    message: report.summary,
    findings: report.record.findings,
  };
  const receipts = entriesOf(report).map(caseOf);
  const cases = report.record.ok ? [...receipts, record] : [record, ...receipts];
  const count = (outcome: Case["outcome"]) => cases.filter((each) => each.outcome === outcome).length;
  const totals = markup`tests="${cases.length}" failures="${count("failure")}" errors="0"`;
  const unobserved = lines(notObserved(report).map(({ message }) => `not observed: ${message}`));
  return markup`<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="counterfoil" ${totals}>
  <testsuite name="counterfoil" ${totals} skipped="${count("skipped")}">
${cases.map(element)}    <system-out>${unobserved}</system-out>
  </testsuite>
</testsuites>
`.markup;
}

function caseOf(entry: Entry): Case {
  const skipped = !entry.decides || entry.verdict === "unverified";
  return {
    classname: `counterfoil.${entry.kind}`,
    name: `${inert(entry.title, 200)} (${entry.path})`,
    seconds: entry.seconds,
    outcome: skipped ? "skipped" : hasFailed(entry) ? "failure" : undefined,
    message: entry.decides ? entry.detail : `superseded ${entry.verdict}: ${entry.detail}`,
    findings: [
      ...entry.limitations.filter((each) => !isCaveat(each)).map((each): Finding => ({ ...each, severity: "warning" })),
      ...entry.findings,
    ],
  };
}

function element({ classname, name, seconds = 0, outcome, message, findings }: Case): Markup {
  const text = lines(findings.map((finding) => `${finding.severity}: ${findingText(finding)} [${finding.code}]`));
  const skipped = outcome === "skipped" && markup`<skipped message="${message}"/>`;
  const body =
    outcome === "failure"
      ? markup`<failure message="${message}">${text}</failure>`
      : [skipped, findings.length > 0 && markup`<system-out>${text}</system-out>`];
  return markup`    <testcase classname="${classname}" name="${name}" time="${seconds.toFixed(3)}">${body}</testcase>\n`;
}

function lines(texts: string[]): Markup {
  return preformatted(texts.map((text) => inert(text)).join("\n"));
}
