// Findings and tests as lines of plain text.
import { groupBy } from "@counterfoil/core/internal";
import type { ShownFinding, TestLine } from "../model.js";
import { capped, findingText } from "./selection.js";

/** Of one code and severity. The receipt has the rest. */
const MOST_ALIKE = { error: 20, warning: 20, info: 5 };
const MOST = { tests: 40, editedLines: 3, patchLines: 40 };

/** Runs of findings with one code and severity, so that their remedy is said once. */
export const alikeFindings = (findings: readonly ShownFinding[]): ShownFinding[][] => [
  ...groupBy(findings, ({ code, severity }) => `${code} ${severity}`).values(),
];

export const findingLine = (finding: ShownFinding) =>
  `  ${finding.severity}: ${findingText(finding)} [${finding.code}]`;

export const pasteTitle = (path: string) => `a test that pins the old result, for ${path}`;

/** A line that began with two colons would be a workflow command in a CI log. */
export const pastedLines = (text: string) =>
  text
    .trimEnd()
    .split("\n", MOST.patchLines)
    .map((line) => line.replace(/^(?=\s*::)/, "│"));

const pasteLines = ({ paste }: ShownFinding) =>
  paste ? [`${pasteTitle(paste.path)}:`, ...pastedLines(paste.text).map((line) => `    ${line}`)] : [];

/** `below` gives the lines that go under one finding. */
export function findingLines(findings: readonly ShownFinding[], below: (finding: ShownFinding) => string[]): string[] {
  return alikeFindings(findings).flatMap((run) => {
    const most = MOST_ALIKE[run[0]?.severity ?? "info"];
    const lines = run
      .slice(0, most)
      .map((finding) => [
        findingLine(finding),
        ...[...pasteLines(finding), ...below(finding)].map((line) => `    ${line}`),
      ]);
    if (run[0]?.remedy) lines[0]?.splice(1, 0, `    next: ${run[0].remedy}`);
    return [...lines.flat(), ...(run.length > most ? [`  and ${run.length - most} more`] : [])];
  });
}

export const testText = ({ change, test, outcome }: TestLine) => `${change}: ${test} (${outcome})`;

/** The lines that an edit took away and put in, each with its mark. */
export function editLines({ before = [], after = [] }: TestLine, most = Number.POSITIVE_INFINITY): string[] {
  const marked = (mark: string, lines: string[]) =>
    capped(
      lines,
      most,
      (line) => `${mark} ${line}`,
      (more) => `${mark} … ${more}`,
    );
  return [...marked("-", before), ...marked("+", after)];
}

/** A patch without its headers, since the finding names the place. */
export const patchLines = (patch: string): string[] =>
  capped(
    patch
      .replace(/^diff --git .*?\n(?=@@)/gms, "")
      .trimEnd()
      .split(/\r?\n/),
    MOST.patchLines,
    String,
    String,
  );

/** Where many tests got the very same edit, only the first keeps it. */
export function withEditsOnce(tests: readonly TestLine[]): TestLine[] {
  const seen = new Set<string>();
  return tests.map((line) => {
    const { before, after, ...bare } = line;
    const edit = JSON.stringify([before, after]);
    const isRepeat = seen.has(edit);
    seen.add(edit);
    return isRepeat ? bare : line;
  });
}

export function testListing(tests: readonly TestLine[]): string[] {
  const hasSeveralCauses = new Set(tests.flatMap(({ finding }) => finding ?? [])).size > 1;
  const lines = withEditsOnce(tests.slice(0, MOST.tests)).flatMap((line) => [
    `  ${testText(line)}${hasSeveralCauses && line.finding ? `, see ${line.finding}` : ""}`,
    ...editLines(line, MOST.editedLines).map((edit) => `      ${edit}`),
  ]);
  const rest = Array.from(
    groupBy(tests.slice(MOST.tests), ({ change }) => change),
    ([change, own]) => `${own.length} ${change}`,
  );
  return [...lines, ...(rest.length > 0 ? [`  and more, which the HTML report lists: ${rest.join(", ")}`] : [])];
}
