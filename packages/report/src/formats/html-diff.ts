import type { Finding } from "@counterfoil/core";
import type { DiffExtension } from "@counterfoil/receipts/internal";
import { type Markup, markup } from "./markup.js";

type ShownFile = DiffExtension["files"][number];

const ROW_CLASSES: Record<string, string> = { "+": "gained", "-": "lost", " ": "same" };

function notes(findings: Finding[], { withLine = false } = {}): Markup {
  const textOf = ({ line, message }: Finding) =>
    withLine && line !== undefined ? `Line ${line}: ${message}` : message;
  const [first, ...more] = findings.filter(({ code }) => code === "mutant_survived");
  const others = findings
    .filter(({ code }) => code !== "mutant_survived")
    .map(
      (each) =>
        markup`<div class="note ${each.severity}"><b>${each.severity}</b> ${textOf(each)} <code class="muted">${each.code}</code></div>`,
    );
  const rest =
    more.length > 0 &&
    markup`<details><summary>${more.length} more</summary>${more.map((each) => markup`<div>${textOf(each)}</div>`)}</details>`;
  return markup`${others}${first && markup`<div class="note survivor"><b>surviving mutant</b> ${textOf(first)}${rest}</div>`}`;
}

function fileDiff({ path, hunks }: ShownFile, findings: Finding[]): Markup {
  const placed = new Set<Finding>();
  const rows = hunks.map(({ old_start, new_start, lines }) => {
    let [oldLine, newLine] = [old_start, new_start];
    const numbered = lines.map((line) => {
      const mark = line.charAt(0);
      const [before, after] = [mark !== "+" && oldLine++, mark !== "-" && newLine++];
      const here = findings.filter((finding) => finding.line === after);
      for (const finding of here) placed.add(finding);
      return markup`<div class="line ${ROW_CLASSES[mark]}"><i>${before}</i><i>${after}</i><i>${mark}</i><code>${line.slice(1).replaceAll("\t", "    ")}</code></div>${notes(here)}`;
    });
    return markup`<div class="hunk">${numbered}</div>`;
  });
  const others = findings.filter((finding) => !placed.has(finding));
  return markup`<details class="diff"${findings.length > 0 && " open"}><summary class="diff-path"><span class="name">${path}</span>
${findings.length > 0 && markup`<span class="tag">${findings.length} finding(s)</span>`}</summary>${notes(others, { withLine: true })}${rows}</details>`;
}

/** The changed lines, with each finding and each surviving mutant under the line that it is about. */
export function diffView({ files, files_left_out }: DiffExtension, findings: Finding[]): Markup {
  const shown = files.map((file) =>
    fileDiff(
      file,
      findings.filter(({ path }) => path === file.path),
    ),
  );
  return markup`${shown}${files_left_out > 0 && markup`<p class="muted">${files_left_out} more changed file(s) are not shown.</p>`}`;
}

/** A few lines, each of which starts with its mark. */
export function editView(lines: string[]): Markup {
  const rows = lines.map(
    (line) => markup`<code class="${ROW_CLASSES[line.charAt(0)]}">${line.replaceAll("\t", "    ")}</code>`,
  );
  return markup`<div class="edit">${rows}</div>`;
}
