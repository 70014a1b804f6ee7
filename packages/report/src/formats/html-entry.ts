import type { Entry, ShownFinding, Table, Task, TestLine } from "../model.js";
import { editLines, pasteTitle, patchLines, withEditsOnce } from "./findings.js";
import { changeTree } from "./html-changes.js";
import { diffView, editView } from "./html-diff.js";
import { type Markup, markup, preformatted } from "./markup.js";
import {
  attemptNote,
  findingText,
  hasFailed,
  inertOutput,
  isCaveat,
  undecidedIn,
  wordFor,
  worstRowsFirst,
} from "./selection.js";

const MOST_FINDINGS = 200;
const MOST_ROWS = 2000;

export function taskCard(task: Task): Markup {
  return markup`<article class="task card">${task.entries.map((entry) => entryDetails(entry, task))}</article>\n`;
}

export function findingList(findings: ShownFinding[]): Markup {
  const items = findings.slice(0, MOST_FINDINGS).map((finding, at) => {
    const { severity, code, id, remedy, patch, paste } = finding;
    const test =
      paste &&
      markup`<details class="output"><summary>Show ${pasteTitle(paste.path)}</summary><pre>${preformatted(inertOutput(paste.text))}</pre></details>`;
    const next = remedy !== findings[at + 1]?.remedy && remedy && markup`<span class="detail">Next: ${remedy}</span>`;
    return markup`<li class="${severity}"><b>${severity}</b> <div>${findingText(finding)} <code class="muted">${code}</code> ${id && markup`<code class="tag">${id}</code>`}${patch && editView(patchLines(patch))}${test}${next}</div></li>`;
  });
  return markup`<ul class="findings">${items}</ul>${leftOut(findings.length - MOST_FINDINGS)}`;
}

function testList(tests: TestLine[]): Markup {
  const items = withEditsOnce(tests.slice(0, MOST_ROWS)).map((line) => {
    const { tone, change, test, outcome, finding } = line;
    const edit = editLines(line);
    return markup`<li class="${tone}"><b>${change}</b> <div><span class="name">${test}</span> <span class="outcome">${outcome}</span> ${finding && markup`<code class="tag">${finding}</code>`}${edit.length > 0 && editView(edit)}</div></li>`;
  });
  return markup`<ul class="findings tests">${items}</ul>${leftOut(tests.length - MOST_ROWS)}`;
}

function entryDetails(entry: Entry, task: Task): Markup {
  const { decides, findings, changes = [], tests = [] } = entry;
  const [limitations, undecided] = [entry.limitations.filter(isCaveat), undecidedIn(entry)];
  const word = wordFor(entry);
  const time = entry.time?.replace("T", " ").replace(/(?:\.\d+)?Z$/, " UTC");
  const meta = [entry.kind, time, entry.seconds !== undefined && `${entry.seconds.toFixed(1)} s`]
    .filter(Boolean)
    .join(" · ");
  const [main, others] = [true, false].map((wanted) => entry.tables?.filter(({ isMain = false }) => isMain === wanted));
  const isOpen = hasFailed(entry) || word === "review" || Boolean(main?.length);
  const note = attemptNote(entry, task);
  const warnings = findings.filter(({ severity }) => severity === "warning").length;
  // Surviving mutants are many, and are read best beside the code.
  const isBesideCode = ({ code, path }: ShownFinding) =>
    code === "mutant_survived" && entry.diff?.files.some((file) => file.path === path);
  const listed = findings.filter((finding) => !isBesideCode(finding));
  const facts = [...(entry.facts ?? []), ["Receipt", entry.path]];
  const outputs = (entry.outputs ?? []).map(
    ({ name, text }) =>
      markup`<details class="output"${hasFailed(entry) && text.length < 1000 && " open"}><summary>${name}</summary><pre>${preformatted(inertOutput(text))}</pre></details>`,
  );
  return markup`<details class="entry ${word}${!decides && " superseded"}" data-verdict="${word}"${isOpen && decides && " open"}>
<summary><span class="badge verdict ${word}">${word}</span>
<span class="what"><strong>${entry.title}</strong> ${note && markup`<span class="tag">${note}</span>`} ${warnings > 0 && markup`<span class="tag warn">${warnings} warning(s)</span>`}<span class="detail">${entry.detail}</span>${undecided.map(({ message }) => markup`<span class="undecided"><b>Undecided:</b> ${message}</span>`)}</span>
<span class="meta">${meta}</span></summary>
<div class="body">${Boolean(main?.length) && markup`<div class="main">${main?.map(tableSection)}</div>`}<div>
${listed.length > 0 && section("Findings", findingList(listed))}
${tests.length > 0 && section(`Tests (${tests.length})`, testList(tests))}
${entry.diff && section("Diff", diffView(entry.diff, findings))}
${entry.changes && section(`Changes (${changes.length})`, changes.length > 0 ? changeTree(entry) : markup`<p class="muted">None.</p>`)}
${others?.map(tableSection)}
${outputs.length > 0 && section("Output", markup`${outputs}`)}
</div><aside>
${section("Facts", markup`<dl class="facts">${facts.map(([label, value]) => markup`<dt>${label}</dt><dd>${value}</dd>`)}</dl>`)}
${limitations.length > 0 && markup`<details><summary>Not observed (${limitations.length})</summary><ul>${limitations.map(({ message }) => markup`<li>${message}</li>`)}</ul></details>`}
</aside></div></details>`;
}

function section(title: string, content: Markup): Markup {
  return markup`<section><h3>${title}</h3>${content}</section>`;
}

function tableSection(table: Table): Markup {
  const rows = worstRowsFirst(table)
    .slice(0, MOST_ROWS)
    .map(({ cells, tone }) => markup`<tr class="${tone}">${cells.map((cell) => markup`<td>${cell}</td>`)}</tr>`);
  const head = table.columns.map((column) => markup`<th scope="col">${column}</th>`);
  return section(
    `${table.title} (${table.rows.length})`,
    markup`<div class="rows"><table><thead><tr>${head}</tr></thead><tbody>${rows}</tbody></table></div>${leftOut(table.rows.length - MOST_ROWS)}`,
  );
}

function leftOut(count: number): Markup | false {
  return count > 0 && markup`<p class="muted">and ${count} more, which --json lists</p>`;
}
