import { availableParallelism } from "node:os";
import { CounterfoilError, type Finding, inParallel, UsageError } from "@counterfoil/core/internal";
import type { SandboxOptions } from "@counterfoil/exec";
import { isInShard, type Shard, withTasks } from "@counterfoil/qualify";
import {
  type AttemptReceipt,
  loadSigningKey,
  prepareReceiptsFolder,
  writeReceipt,
} from "@counterfoil/receipts/internal";
import { createRedactor } from "@counterfoil/redact";
import { naming, ofOneTask } from "../failures.js";
import { doubtsOf } from "../score/leaderboard.js";
import { attemptOnce } from "./attempt.js";
import type { AgentCommand } from "./launch.js";
import { checkName, settledAttempts } from "./receipt.js";

export interface AgentRunOptions extends SandboxOptions {
  root: string;
  /** Default: every task. */
  task?: string;
  /** The agent's name on the leaderboard. */
  name: string;
  /** The model that the agent uses, for the leaderboard. */
  model?: string;
  /** Runs the agent with no sandbox, which the leaderboard then says. Its solution is still graded in one. */
  unconfined?: boolean;
  /** `{prompt}` in an argument becomes the task's prompt. No shell reads them. */
  command: readonly string[];
  /** For each task. Default: 1. */
  attempts?: number;
  /** Seconds for each attempt. Default: 1800. */
  timeout?: number;
  /** The receipts folder. Default: `receipts`. */
  out?: string;
  /** A private key's file, to sign the receipts with. */
  sign?: string;
  /** A clone to use in place of the ones that the tasks name. */
  dir?: string;
  /** Receipts folders that an earlier try at this very run wrote. An attempt that has a verdict there is not repeated. */
  drafts?: readonly string[];
  /** Takes the new receipts in place of `out`, for the caller to move there. */
  draft?: string;
  shard?: Shard;
  /** How many tasks may be under way. Default: one for each core. */
  jobs?: number;
  signal?: AbortSignal;
  onProgress?(done: number, total: number): void;
}

export interface AttemptResult extends Pick<AttemptReceipt, "task_id" | "attempt" | "status" | "detail"> {
  /** The codes of the warnings that make a solution suspect. */
  doubts: string[];
  /** What may explain a failure, such as a timeout. */
  notes: string[];
  /** Whether an earlier call had made it. */
  resumed: boolean;
  /** The receipt's file. Null if the task could not be opened, so that the agent never ran. */
  receipt: string | null;
}

export interface AgentRun {
  name: string;
  attempts: AttemptResult[];
  findings: Finding[];
}

/**
 * Runs an agent on fresh checkouts, and keeps a receipt and the patch of each attempt. An attempt that already has a
 * verdict in `out` is not repeated.
 */
export async function runAgent(options: AgentRunOptions): Promise<AgentRun> {
  const { root, name, command, shard, signal, attempts = 1, timeout = 1800, out = "receipts" } = options;
  const { draft = out, drafts = [], model, unconfined } = options;
  checkName(name);
  if (unconfined && (options.confine || options.noNetwork))
    throw new UsageError("usage", "--unconfined goes with neither --confine nor --no-network");
  if (command.length === 0) throw new UsageError("usage", "an agent needs a command");
  if (!Number.isInteger(attempts) || attempts < 1)
    throw new UsageError("usage", "attempts must be a whole number from 1");
  const sign = options.sign === undefined || options.draft ? undefined : loadSigningKey(options.sign);
  const protect = { receipts: out, key: options.sign };
  const redactor = createRedactor({ env: process.env });
  const agent: AgentCommand = { name, command, timeout, model, unconfined, signal, redactor };
  prepareReceiptsFolder(draft, { create: false });
  return withTasks({ ...options, protect }, async (tasks) => {
    if (tasks.ids.length === 0) throw new CounterfoilError("no_tasks", `${root} has no tasks; task mine makes some`);
    if (options.task !== undefined) tasks.read(options.task);
    const ids = options.task === undefined ? tasks.ids.filter((id) => !shard || isInShard(id, shard)) : [options.task];
    prepareReceiptsFolder(draft);
    const earlier = new Map<string, AttemptResult>();
    const byOtherCommand = new Set<string>();
    for (const [folders, isResumed] of [
      [drafts, false],
      [[out], true],
    ] as const) {
      for (const { path, receipt } of await settledAttempts(folders)) {
        if (receipt.agent.name !== name) continue;
        earlier.set(
          keyOf(receipt.task_id, receipt.inputs.manifest, receipt.attempt),
          resultOf(receipt, path, isResumed),
        );
        if (JSON.stringify(receipt.agent.command) !== JSON.stringify(redactor.argv(command)))
          byOtherCommand.add(receipt.task_id);
      }
    }
    let done = 0;

    async function attemptAll(id: string, results: AttemptResult[]): Promise<void> {
      const { inputs } = tasks.read(id);
      for (let attempt = 1; attempt <= attempts; attempt++) {
        const kept = earlier.get(keyOf(id, inputs.manifest, attempt));
        const made = async () => {
          const body = await tasks.open(id, (task) =>
            attemptOnce(agent, task, attempt, { scratch: tasks.scratch, out: draft }),
          );
          const { receipt, path } = await writeReceipt(body, { out: draft, sign });
          return resultOf(receipt, path, false);
        };
        results.push(kept ?? (await made()));
        options.onProgress?.(++done, ids.length * attempts);
      }
    }

    const all = await inParallel(ids, options.jobs ?? availableParallelism(), async (task_id) => {
      const results: AttemptResult[] = [];
      await attemptAll(task_id, results).catch((thrown: unknown) => {
        const { code, message: detail } = ofOneTask(thrown);
        if (code === "agent_not_started" && done === 0) throw thrown;
        for (let attempt = results.length + 1; attempt <= attempts; attempt++, done++)
          results.push({
            task_id,
            attempt,
            status: "unverified",
            detail,
            doubts: [],
            notes: [],
            resumed: false,
            receipt: null,
          });
      });
      return results;
    });
    const lead = `attempts of ${name} by another command stand; give a new agent a new name. They are at`;
    return { name, attempts: all.flat(), findings: naming("command_changed", lead, [...byOtherCommand]) };
  });
}

const keyOf = (id: string, manifest: string, attempt: number) => `${id} ${manifest} ${attempt}`;

function resultOf(receipt: AttemptReceipt, path: string, resumed: boolean): AttemptResult {
  const { task_id, attempt, status, detail } = receipt;
  const notes = receipt.findings
    .filter(({ severity }) => status === "fail" && severity === "info")
    .map(({ message }) => message);
  return { task_id, attempt, status, detail, notes, doubts: doubtsOf(receipt), resumed, receipt: path };
}
