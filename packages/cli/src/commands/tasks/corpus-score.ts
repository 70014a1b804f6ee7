import {
  type AgentComparison,
  type AgentScore,
  type Leaderboard,
  scoreReceipts,
} from "@counterfoil/benchmark/internal";
import { loadPublicKey } from "@counterfoil/receipts";
import { oneOf } from "../../frame/arguments.js";
import { defineCommand, EXIT } from "../../frame/command.js";
import { TRUST_FLAGS } from "../record/trust-flags.js";
import { indented } from "./output.js";

const percent = (rate = 0) => `${(100 * rate).toFixed(1)}%`;
const listed = (lead: string, names: string[]) =>
  names.length > 0 ? [`${lead} (${names.length}): ${names.join(", ")}`] : [];

export default defineCommand({
  operands: ["RECEIPTS..."],
  flags: {
    by: { value: "PART", help: "Also score apart the tasks of each repository, year or month" },
    cutoff: { value: "YYYY-MM-DD", help: "Also score apart the tasks fixed before this day, and the later ones" },
    key: TRUST_FLAGS.key,
    head: TRUST_FLAGS.head,
  },
  example: "corpus score receipts",
  async run({ flags, operands }) {
    const by = flags.by === undefined ? undefined : oneOf("--by", flags.by, ["repository", "year", "month"]);
    const trust = { keys: flags.key?.map(loadPublicKey), heads: flags.head };
    const score = await scoreReceipts(operands, { ...trust, by, cutoff: flags.cutoff });
    return {
      exit: score.ok ? EXIT.ok : EXIT.fail,
      json: score,
      stdout: [
        ...boardLines(score),
        ...score.parts.flatMap((part) => [`${part.name}:`, ...boardLines(part).map((line) => `  ${line}`)]),
        ...listed("counted, though not qualified", score.unqualified_tasks),
        ...listed("attempted in more than one version, of which each agent's latest counts", score.changed_tasks),
        ...(score.ok ? [] : [`[FAIL] the record is broken; ${score.rejected.length} receipt(s) do not count`]),
        ...indented(score.findings),
      ],
    };
  },
});

const boardLines = ({ agents, comparisons }: Leaderboard) => [
  ...agents.flatMap(agentLines),
  ...comparisons.map(comparisonLine),
];

function usageLines({ models, usage, attempts }: Pick<AgentScore, "models" | "usage" | "attempts">): string[] {
  const amount = (key: keyof typeof usage, words: (total: number) => string) => {
    const { total = 0, attempts: stating = 0 } = usage[key] ?? {};
    return stating > 0 && `${words(total)}${stating < attempts ? ` in ${stating} attempt(s)` : ""}`;
  };
  const stated = [
    models.length > 0 && `model ${models.join(", ")}`,
    amount("input_tokens", (total) => `${total} tokens in`),
    amount("output_tokens", (total) => `${total} tokens out`),
    amount("cost_usd", (total) => `$${total.toFixed(2)}`),
  ].filter(Boolean);
  return stated.length > 0 ? [stated.join("; ")] : [];
}

function agentLines({
  name,
  tasks,
  attempts,
  intervals,
  suspect,
  no_verdict,
  missing_tasks,
  unconfined,
  ...rates
}: AgentScore): string[] {
  const most = Object.keys(rates.pass_at).length;
  const figure = (label: string, kind: "pass_at" | "pass_all", k: number) =>
    `${label}${k} ${percent(rates[kind][k])} (${intervals[kind][k]?.map((end) => percent(end)).join(" to ")})`;
  const notes = [
    ...(most > 1 ? [`${figure("pass@", "pass_at", most)}, ${figure("pass^", "pass_all", most)}`] : []),
    ...listed(
      `pass@1 would be ${percent(rates.pass_at_with_suspect[1])} with the suspect passes`,
      suspect.map(({ task_id, attempt, codes }) => `${task_id} #${attempt} [${codes.join(" ")}]`),
    ),
    ...(unconfined > 0 ? [`${unconfined} attempt(s) ran unconfined, and could have read the fix`] : []),
    ...usageLines({ ...rates, attempts }),
    ...listed(
      "not counted, since they could not be checked",
      no_verdict.map(({ task_id, attempt }) => `${task_id} #${attempt}`),
    ),
    ...listed("not attempted", missing_tasks),
  ];
  const headline =
    most > 0
      ? `${figure("pass@", "pass_at", 1)} from ${attempts} attempt(s) at ${tasks} task(s)${unconfined === 0 ? ", all confined" : ""}`
      : "no verdict";
  return [`${name}: ${headline}`, ...notes.map((line) => `  ${line}`)];
}

function comparisonLine({ agents, tasks, difference, adjusted_p_value, distinguishable }: AgentComparison): string {
  const [ahead, behind] = difference >= 0 ? agents : agents.toReversed();
  const verdict = distinguishable ? `${ahead} is ahead of ${behind}` : `${ahead} and ${behind} cannot be told apart`;
  return `${verdict} on ${tasks} shared task(s) (p = ${adjusted_p_value.toPrecision(2)})`;
}
