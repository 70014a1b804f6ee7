import type { AgentComparison, AgentScore, Leaderboard } from "@counterfoil/benchmark/internal";
import { type Markup, markup } from "./markup.js";

const percent = (rate: number) => `${(100 * rate).toFixed(1)}%`;

/** The agents with their error bars, which pairs differ, and a grid of tasks by agents. */
export function leaderboardSections(board: Leaderboard): Markup {
  const unqualified = new Set(board.unqualified_tasks);
  const cells = board.agents.map(({ by_task }) => new Map(by_task.map((each) => [each.task_id, each])));
  const rows = board.tasks.map((id) => {
    const note = unqualified.has(id) && markup` <span class="muted">not qualified</span>`;
    return markup`<tr><td>${id}${note}</td>${cells.map((own) => gridCell(own.get(id)))}</tr>`;
  });
  return markup`<section id="leaderboard"><h2>Leaderboard</h2><div class="card"><table>
<tr><th>Agent</th><th class="chart">pass@1 and its 95% interval, from 0 to 100%</th><th>pass@1</th><th>Several attempts</th><th>Counted</th><th>Model and cost</th></tr>
${board.agents.map(agentRow)}</table>
${board.comparisons.length > 0 && markup`<ul class="padded">${board.comparisons.map(comparisonItem)}</ul>`}</div></section>
<section id="grid"><h2>Tasks by agents</h2><div class="card"><table>
<tr><th>Attempts that passed</th>${board.agents.map(({ name }) => markup`<th>${name}</th>`)}</tr>
${rows}</table></div></section>`;
}

function agentRow(agent: AgentScore): Markup {
  const { name, tasks, attempts, pass_at, pass_all, intervals, suspect, no_verdict, unconfined, models, usage } = agent;
  const [rate, [low, high] = [0, 1]] = [pass_at[1], intervals.pass_at[1]];
  const k = Object.keys(pass_at).length;
  const counted = [
    `${attempts} attempt(s) at ${tasks} task(s)`,
    suspect.length > 0 &&
      `${suspect.length} suspect, with which pass@1 would be ${percent(agent.pass_at_with_suspect[1] ?? 0)}`,
    unconfined > 0 && `${unconfined} ran unconfined`,
    no_verdict.length > 0 && `${no_verdict.length} more not checked`,
  ];
  const spent = [
    ...models,
    usage.input_tokens && `${usage.input_tokens.total} tokens in`,
    usage.output_tokens && `${usage.output_tokens.total} tokens out`,
    usage.cost_usd && `$${usage.cost_usd.total.toFixed(2)} for ${usage.cost_usd.attempts} attempt(s)`,
  ];
  const range = `${percent(low)} to ${percent(high)}`;
  return markup`<tr><td>${name}</td><td>${rate !== undefined && errorBar(rate, low, high, range)}</td>
<td>${rate !== undefined && markup`<b>${percent(rate)}</b> <span class="muted">${range}</span>`}</td>
<td>${k > 1 && `pass@${k} ${percent(pass_at[k] ?? 0)}, pass^${k} ${percent(pass_all[k] ?? 0)}`}</td>
<td>${counted.filter(Boolean).join("; ")}</td><td>${spent.filter(Boolean).join("; ")}</td></tr>`;
}

function errorBar(rate: number, low: number, high: number, range: string): Markup {
  const [from, to] = [percent(low), percent(high)];
  return markup`<svg role="img" aria-label="${percent(rate)}, ${range}" width="100%" height="20">
<rect class="track" width="100%" height="20"/><rect class="rate" width="${percent(rate)}" height="20"/>
<line x1="${from}" x2="${to}" y1="10" y2="10"/>${[from, to].map((x) => markup`<line x1="${x}" x2="${x}" y1="4" y2="16"/>`)}</svg>`;
}

function comparisonItem({ agents, tasks, difference, adjusted_p_value, distinguishable }: AgentComparison): Markup {
  const [ahead, behind] = difference >= 0 ? agents : agents.toReversed();
  const verdict = distinguishable ? `${ahead} is ahead of ${behind}` : `${ahead} and ${behind} cannot be told apart`;
  return markup`<li>${verdict} <span class="muted">on ${tasks} shared task(s); p = ${adjusted_p_value.toPrecision(2)}</span></li>`;
}

function gridCell(score: AgentScore["by_task"][number] | undefined): Markup {
  if (!score) return markup`<td class="muted">none</td>`;
  const { passes, attempts, suspect } = score;
  const tone = passes === 0 ? "never" : passes < attempts || suspect > 0 ? "sometimes" : "always";
  return markup`<td class="${tone}">${passes} of ${attempts}${suspect > 0 && `, ${suspect} suspect`}</td>`;
}
