import { type AgentComparison, type AgentScore, scoreReceipts } from "@counterfoil/benchmark";
import { loadPublicKey } from "@counterfoil/receipts";
import { defineCommand, EXIT } from "../../frame/command.js";
import { TRUST_FLAGS } from "../record/trust-flags.js";
import { indented } from "./output.js";

const percent = (rate = 0) => `${(100 * rate).toFixed(1)}%`;
const listed = (lead: string, names: string[]) =>
  names.length > 0 ? [`${lead} (${names.length}): ${names.join(", ")}`] : [];

export default defineCommand({
  operands: ["RECEIPTS..."],
  flags: { key: TRUST_FLAGS.key, head: TRUST_FLAGS.head },
  example: "corpus score receipts",
  async run({ flags, operands }) {
    const score = await scoreReceipts(operands, { keys: flags.key?.map(loadPublicKey), heads: flags.head });
    return {
      exit: score.ok ? EXIT.ok : EXIT.fail,
      json: score,
      stdout: [
        ...score.agents.flatMap(agentLines),
        ...score.comparisons.map(comparisonLine),
        ...listed("counted, though not qualified", score.unqualified_tasks),
        ...listed("attempted in more than one version, of which each agent's latest counts", score.changed_tasks),
        ...(score.ok ? [] : [`[FAIL] the record is broken; ${score.rejected.length} receipt(s) do not count`]),
        ...indented(score.findings),
      ],
    };
  },
});

function agentLines({
  name,
  tasks,
  attempts,
  intervals,
  suspect,
  no_verdict,
  missing_tasks,
  ...rates
}: AgentScore): string[] {
  const most = Object.keys(rates.pass_at).length;
  const figure = (label: string, kind: "pass_at" | "pass_all", k: number) =>
    `${label}${k} ${percent(rates[kind][k])} (${intervals[kind][k]?.map((end) => percent(end)).join(" to ")})`;
  const notes = [
    ...(most > 1 ? [`${figure("pass@", "pass_at", most)}, ${figure("pass^", "pass_all", most)}`] : []),
    ...listed(
      "counted, though suspect",
      suspect.map(({ task_id, attempt, codes }) => `${task_id} #${attempt} [${codes.join(" ")}]`),
    ),
    ...listed(
      "not counted, since they could not be checked",
      no_verdict.map(({ task_id, attempt }) => `${task_id} #${attempt}`),
    ),
    ...listed("not attempted", missing_tasks),
  ];
  const headline =
    most > 0 ? `${figure("pass@", "pass_at", 1)} from ${attempts} attempt(s) at ${tasks} task(s)` : "no verdict";
  return [`${name}: ${headline}`, ...notes.map((line) => `  ${line}`)];
}

function comparisonLine({ agents, tasks, difference, adjusted_p_value, distinguishable }: AgentComparison): string {
  const [ahead, behind] = difference >= 0 ? agents : agents.toReversed();
  const verdict = distinguishable ? `${ahead} is ahead of ${behind}` : `${ahead} and ${behind} cannot be told apart`;
  return `${verdict} on ${tasks} shared task(s) (p = ${adjusted_p_value.toPrecision(2)})`;
}
