import { hash } from "node:crypto";
import { WORST_FIRST } from "../build.js";
import type { Report, Task } from "../model.js";
import { pageAssets } from "../page-assets.js";
import { findingList, taskCard } from "./html-entry.js";
import { leaderboardSections } from "./html-leaderboard.js";
import { type Markup, markup } from "./markup.js";
import { entriesOf, hasFailed, headline, notObserved, splitTasks, wordFor } from "./selection.js";

const QUESTIONS = [
  ["shape", "Shape", "valid"],
  ["integrity", "Integrity", "unaltered"],
  ["signer", "Signer", "verified"],
  ["source", "Source", "matches"],
] as const;

/** One file that loads nothing. Its policy lets only its own script and style run, and it reads well without both. */
export function renderHtml(report: Report): string {
  const { style, script } = pageAssets();
  const allow = (text: string) => `'sha256-${hash("sha256", text, "base64")}'`;
  const policy = `default-src 'none'; base-uri 'none'; form-action 'none'; style-src ${allow(style)}; script-src ${allow(script)}`;
  const word = headline(report);
  const [failed, others] = splitTasks(report);
  const { findings, ledgers } = report.record;
  return markup`<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${word.toUpperCase()} · Counterfoil report</title>
<style>${{ markup: style }}</style></head>
<body><header class="card ${word}"><div><p class="brand">Counterfoil report</p>
<h1><span class="badge ${word}">${word}</span> ${report.summary}</h1></div>${answers(report)}</header>
${filters(report)}
<main>
${findings.length > 0 && markup`<section id="record"><h2>The record</h2><div class="card padded">${findingList(findings)}</div></section>`}
${report.leaderboard && leaderboardSections(report.leaderboard)}
${group("Failures", failed.filter(hasFailed))}
${group(
  "To review",
  failed.filter((task) => !hasFailed(task)),
)}
${unobserved(report)}
${group(failed.length > 0 ? "Other receipts" : "Receipts", others)}
<p id="nothing" class="muted" hidden>No receipt matches these filters.</p>
</main>
<footer>${ledgers.map(({ path, head, entries }) => markup`<p>${path}: ${entries} line(s), head <code>${head}</code></p>`)}</footer>
<script>${{ markup: script }}</script></body></html>
`.markup;
}

function answers({ record }: Report): Markup {
  const items = QUESTIONS.map(([question, label, passed]) => {
    const answer = record[question];
    return markup`<div class="${answer}"><dt>${label}</dt><dd>${answer === "pass" ? passed : answer.replace("_", " ")}</dd></div>`;
  });
  return markup`<dl class="answers">${items}</dl>`;
}

function filters(report: Report): Markup {
  const entries = entriesOf(report);
  const buttons = WORST_FIRST.flatMap((verdict) => (verdict === "fail" ? [verdict, "review"] : verdict)).map(
    (verdict) => {
      const count = entries.filter((entry) => wordFor(entry) === verdict).length;
      return (
        count > 0 &&
        markup`<button type="button" data-show="${verdict}" aria-pressed="false">${verdict} <b>${count}</b></button>`
      );
    },
  );
  return markup`<nav aria-label="Filters" hidden><button type="button" data-show="all" aria-pressed="true">all <b>${entries.length}</b></button>${buttons}
<input id="search" type="search" placeholder="Filter by task, path, test or output" aria-label="Filter by text">
<label><input id="breaches" type="checkbox"> Breaches only</label>
<button id="theme" type="button">Light / dark</button></nav>`;
}

function group(title: string, tasks: Task[]): Markup | false {
  return tasks.length > 0 && markup`<section class="group"><h2>${title}</h2>${tasks.map(taskCard)}</section>`;
}

function unobserved(report: Report): Markup | false {
  const items = notObserved(report).map(
    ({ message, count }) =>
      markup`<li>${message} <span class="muted">${count > 0 ? `${count} receipt(s)` : "this report"}</span></li>`,
  );
  return (
    items.length > 0 &&
    markup`<section id="unobserved"><h2>Not observed</h2><ul class="card padded">${items}</ul></section>`
  );
}
