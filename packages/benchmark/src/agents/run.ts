import { existsSync, readdirSync } from "node:fs";
import { availableParallelism } from "node:os";
import {
  CounterfoilError,
  type Finding,
  inParallel,
  makeScratchFolder,
  removeFolder,
  UsageError,
} from "@counterfoil/core";
import { type ConfineOptions, prepareConfinement } from "@counterfoil/exec";
import { isInShard, type Shard, withTasks } from "@counterfoil/qualify";
import { type AttemptReceipt, loadSigningKey, prepareReceiptsFolder, writeReceipt } from "@counterfoil/receipts";
import { createRedactor } from "@counterfoil/redact";
import { naming, ofOneTask } from "../failures.js";
import { doubtsOf } from "../score/leaderboard.js";
import { readVerified } from "../score/score.js";
import { attemptOnce } from "./attempt.js";
import { type AgentCommand, foldersOfClone, hiding } from "./launch.js";

export interface AgentRunOptions extends ConfineOptions {
  root: string;
  /** Default: every task. */
  task?: string;
  /** The agent's name on the leaderboard. */
  name: string;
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
  shard?: Shard;
  /** How many tasks may be under way. Default: one for each core. */
  jobs?: number;
  signal?: AbortSignal;
  onProgress?(done: number, total: number): void;
}

export interface AttemptResult extends Pick<AttemptReceipt, "task_id" | "attempt" | "status" | "detail"> {
  /** The codes of the warnings that make a solution suspect. */
  doubts: string[];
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

const LONGEST_NAME = 200;

/**
 * Runs an agent on fresh checkouts, and keeps a receipt and the patch of each attempt. An attempt that already has a
 * verdict in `out` is not repeated.
 */
export async function runAgent(options: AgentRunOptions): Promise<AgentRun> {
  const { root, name, command, shard, signal, attempts = 1, timeout = 1800, out = "receipts" } = options;
  if (name.trim() === "" || name.length > LONGEST_NAME)
    throw new UsageError("usage", `a name has 1 to ${LONGEST_NAME} characters`);
  if (command.length === 0) throw new UsageError("usage", "an agent needs a command");
  if (!Number.isInteger(attempts) || attempts < 1)
    throw new UsageError("usage", "attempts must be a whole number from 1");
  const sign = options.sign === undefined ? undefined : loadSigningKey(options.sign);
  const protect = { receipts: out, key: options.sign };
  const confine = prepareConfinement(options, protect);
  const agent: AgentCommand = { name, command, timeout, signal, redactor: createRedactor({ env: process.env }) };
  // All workspaces lie in one folder, so that one attempt can be kept from seeing another's hidden tests.
  const scratch = makeScratchFolder("attempts");
  try {
    return await withTasks({ ...options, scratch, protect }, async (tasks) => {
      if (tasks.ids.length === 0) throw new CounterfoilError("no_tasks", `${root} has no tasks; task mine makes some`);
      if (options.task !== undefined) tasks.read(options.task);
      const ids =
        options.task === undefined ? tasks.ids.filter((id) => !shard || isInShard(id, shard)) : [options.task];
      prepareReceiptsFolder(out);
      const earlier = await settledAttempts(out, agent);
      let done = 0;

      async function attemptAll(id: string, results: AttemptResult[]): Promise<void> {
        const { inputs, repository } = tasks.read(id);
        const secrets = [root, out, scratch, ...(confine && repository ? await foldersOfClone(repository.clone) : [])];
        const confined = { ...agent, confine: confine && hiding(confine, secrets) };
        for (let attempt = 1; attempt <= attempts; attempt++) {
          const kept = earlier.results.get(keyOf(id, inputs.manifest, attempt));
          const made = async () => {
            const body = await tasks.open(id, (task) => attemptOnce(confined, task, attempt, { scratch, out }));
            const { receipt, path } = await writeReceipt(body, { out, sign });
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
            results.push({ task_id, attempt, status: "unverified", detail, doubts: [], resumed: false, receipt: null });
        });
        return results;
      });
      const lead = `attempts of ${name} by another command stand; give a new agent a new name. They are at`;
      return { name, attempts: all.flat(), findings: naming("command_changed", lead, [...earlier.byOtherCommand]) };
    });
  } finally {
    removeFolder(scratch);
  }
}

const keyOf = (id: string, manifest: string, attempt: number) => `${id} ${manifest} ${attempt}`;

function resultOf(receipt: AttemptReceipt, path: string, resumed: boolean): AttemptResult {
  const { task_id, attempt, status, detail } = receipt;
  return { task_id, attempt, status, detail, doubts: doubtsOf(receipt), resumed, receipt: path };
}

/** A failed attempt is not repeated either: rerunning until one passes would raise the score. */
async function settledAttempts(out: string, { name, command, redactor }: AgentCommand) {
  const results = new Map<string, AttemptResult>();
  const byOtherCommand = new Set<string>();
  const isUsed = existsSync(out) && readdirSync(out).length > 0;
  for (const { path, document } of isUsed ? (await readVerified([out])).documents : []) {
    if (document.schema_version !== "counterfoil.attempt.v1") continue;
    const { agent, task_id, inputs, attempt, status } = document;
    if (agent.name !== name || status === "unverified") continue;
    results.set(keyOf(task_id, inputs.manifest, attempt), resultOf(document, path, true));
    if (JSON.stringify(agent.command) !== JSON.stringify(redactor.argv(command))) byOtherCommand.add(task_id);
  }
  return { results, byOtherCommand };
}
