import { groupBy } from "@counterfoil/core/internal";
import { type AttemptReceipt, needsReview, type QualificationReceipt } from "@counterfoil/receipts/internal";
import { AMOUNTS } from "../agents/usage.js";
import { corrected, interval, mean, pairedChance, passAll, passAt, type Tally } from "./statistics.js";

export type ScoredReceipt = AttemptReceipt | QualificationReceipt;
type ByK<T> = Record<string, T>;

export interface TaskScore extends Tally {
  task_id: string;
  /** The digest of the task's manifest. */
  manifest: string;
  /** How many of the passes are suspect. */
  suspect: number;
}

export interface AgentScore {
  name: string;
  /** How many tasks, and attempts at them, have a verdict. */
  tasks: number;
  attempts: number;
  /** pass@k and pass^k, for each k that every task has enough attempts for. Only passes with no doubt count. */
  pass_at: ByK<number>;
  pass_all: ByK<number>;
  /** pass@k if the suspect passes counted too. */
  pass_at_with_suspect: ByK<number>;
  /** 95% intervals of `pass_at` and `pass_all`. */
  intervals: Record<"pass_at" | "pass_all", ByK<[low: number, high: number]>>;
  by_task: TaskScore[];
  /** How many attempts could have read the fix: the agent had no sandbox, or its patch was made elsewhere. */
  unconfined: number;
  models: string[];
  /** Each amount that some attempts state: their sum, and how many they are. */
  usage: Partial<Record<(typeof AMOUNTS)[number], { total: number; attempts: number }>>;
  /** These pass the tests, do not count, and deserve a reader. */
  suspect: { task_id: string; attempt: number; codes: string[] }[];
  /** These do not count: attempts that could not be checked, and tasks that only other agents have. */
  no_verdict: { task_id: string; attempt: number }[];
  missing_tasks: string[];
}

export interface AgentComparison {
  agents: [string, string];
  /** How many tasks both were scored on, as the same version. */
  tasks: number;
  /** The first one's pass@1 less the second's, on those tasks. */
  difference: number;
  p_value: number;
  /** Corrected for the number of pairs. */
  adjusted_p_value: number;
  distinguishable: boolean;
}

export interface Leaderboard {
  /** The highest pass@1 first. */
  agents: AgentScore[];
  comparisons: AgentComparison[];
  tasks: string[];
  /** These count too. */
  unqualified_tasks: string[];
  /** Tasks that were attempted in more than one version. Each agent's latest counts. */
  changed_tasks: string[];
}

const SIGNIFICANCE = 0.05;
const byText = (a: string, b: string) => (a < b ? -1 : Number(a > b));
const distinct = (texts: string[]) => [...new Set(texts)].sort();

const UNCONFINED = ["agent_unconfined", "agent_not_observed"];
const undoubted = ({ attempts, passes, suspect }: TaskScore): Tally => ({ attempts, passes: passes - suspect });

/** The codes of the warnings on a solution. Any warning on a pass is a doubt, whatever gave it. */
export function doubtsOf({ status, findings }: AttemptReceipt): string[] {
  return status === "pass" ? distinct(findings.filter(needsReview).map(({ code }) => code)) : [];
}

/** Scores attempts that the caller has verified. A qualification among them says whether its task is sound. */
export function leaderboardOf(receipts: readonly ScoredReceipt[]): Leaderboard {
  // A copy of a receipt is no second attempt.
  const once = [...new Map(receipts.map((each) => [each.sha256, each])).values()].sort((a, b) =>
    byText(a.ended_at, b.ended_at),
  );
  const attempts = once.filter((each) => each.schema_version === "counterfoil.attempt.v1");
  const versionOf = ({ task_id, inputs }: ScoredReceipt) => `${task_id} ${inputs.manifest}`;
  const qualified = new Map([
    ...attempts.map((each) => [versionOf(each), each.task_qualified] as const),
    ...once.flatMap((each) => ("qualified" in each ? [[versionOf(each), each.qualified] as const] : [])),
  ]);
  const tasks = distinct(attempts.map(({ task_id }) => task_id));
  const agents = [...groupBy(attempts, ({ agent }) => agent.name)]
    .map(([name, own]) => scoreAgent(name, own, tasks))
    .sort((a, b) => (b.pass_at[1] ?? -1) - (a.pass_at[1] ?? -1) || byText(a.name, b.name));
  const scored = agents.flatMap(({ by_task }) => by_task);
  const changed = [...groupBy(attempts, ({ task_id }) => task_id)].filter(
    ([, own]) => new Set(own.map(versionOf)).size > 1,
  );
  return {
    agents,
    comparisons: compare(agents),
    tasks,
    unqualified_tasks: distinct(
      scored.filter(({ task_id, manifest }) => !qualified.get(`${task_id} ${manifest}`)).map(({ task_id }) => task_id),
    ),
    changed_tasks: distinct(changed.map(([id]) => id)),
  };
}

function scoreAgent(name: string, attempts: readonly AttemptReceipt[], allTasks: readonly string[]): AgentScore {
  const latest = new Map(attempts.map(({ task_id, inputs }) => [task_id, inputs.manifest]));
  const current = attempts.filter(({ task_id, inputs }) => latest.get(task_id) === inputs.manifest);
  const judged = current.filter(({ status }) => status !== "unverified");
  const by_task = [...groupBy(judged, ({ task_id }) => task_id)]
    .map(([task_id, own]) => ({
      task_id,
      manifest: latest.get(task_id) ?? "",
      attempts: own.length,
      passes: own.filter(({ status }) => status === "pass").length,
      suspect: own.filter((each) => doubtsOf(each).length > 0).length,
    }))
    .sort((a, b) => byText(a.task_id, b.task_id));
  const most = by_task.reduce((least, each) => Math.min(least, each.attempts), by_task[0]?.attempts ?? 0);
  const estimates = (estimate: typeof passAt, tallies: Tally[] = by_task.map(undoubted)): ByK<number> =>
    Object.fromEntries(
      Array.from({ length: most }, (_, at) => [at + 1, mean(tallies.map((each) => estimate(each, at + 1)))]),
    );
  const intervalsOf = (rates: ByK<number>) =>
    Object.fromEntries(Object.entries(rates).map(([k, rate]) => [k, interval(rate, by_task.length)]));
  const [pass_at, pass_all] = [estimates(passAt), estimates(passAll)];
  const slotOf = ({ task_id, attempt }: AttemptReceipt) => `${task_id} ${attempt}`;
  const settled = new Set(judged.map(slotOf));
  const open = new Map(current.filter((each) => !settled.has(slotOf(each))).map((each) => [slotOf(each), each]));
  return {
    ...{ name, tasks: by_task.length, attempts: judged.length, pass_at, pass_all },
    pass_at_with_suspect: estimates(passAt, by_task),
    intervals: { pass_at: intervalsOf(pass_at), pass_all: intervalsOf(pass_all) },
    by_task,
    unconfined: judged.filter(({ limitations }) => limitations.some(({ code }) => UNCONFINED.includes(code))).length,
    models: distinct(judged.flatMap(({ extensions }) => extensions?.usage?.model ?? [])),
    usage: usageOf(judged),
    suspect: judged
      .map((each) => ({ task_id: each.task_id, attempt: each.attempt, codes: doubtsOf(each) }))
      .filter(({ codes }) => codes.length > 0),
    no_verdict: [...open.values()].map(({ task_id, attempt }) => ({ task_id, attempt })),
    missing_tasks: allTasks.filter((id) => !latest.has(id)),
  };
}

function usageOf(attempts: readonly AttemptReceipt[]): AgentScore["usage"] {
  const sums = AMOUNTS.flatMap((key) => {
    const stated = attempts.flatMap(({ extensions }) => extensions?.usage?.[key] ?? []);
    return stated.length > 0
      ? [[key, { total: stated.reduce((sum, each) => sum + each), attempts: stated.length }]]
      : [];
  });
  return Object.fromEntries(sums);
}

function compare(agents: readonly AgentScore[]): AgentComparison[] {
  const raw = agents.flatMap((first, at) =>
    agents.slice(at + 1).map((second) => {
      const theirs = new Map(second.by_task.map((each) => [each.task_id, each]));
      const pairs = first.by_task.flatMap((own) => {
        const other = theirs.get(own.task_id);
        return other?.manifest === own.manifest ? [[undoubted(own), undoubted(other)] as const] : [];
      });
      const difference = pairs.length > 0 ? mean(pairs.map(([a, b]) => passAt(a, 1) - passAt(b, 1))) : 0;
      const names: [string, string] = [first.name, second.name];
      return { agents: names, tasks: pairs.length, difference, p_value: pairedChance(pairs) };
    }),
  );
  const adjusted = corrected(raw.map(({ p_value }) => p_value));
  return raw.map((each, at) => {
    const adjusted_p_value = adjusted[at] ?? 1;
    return { ...each, adjusted_p_value, distinguishable: adjusted_p_value < SIGNIFICANCE };
  });
}
