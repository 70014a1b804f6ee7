// Mining, qualifying and attempts as one Slurm array job each, with the result that one machine would give.
import { existsSync, readFileSync, rmdirSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { CounterfoilError, removeFolder, sha256Hex, UsageError } from "@counterfoil/core/internal";
import { findProgram } from "@counterfoil/exec/internal";
import {
  type CorpusResult,
  commitsToMine,
  type Mined,
  type MineOptions,
  mineTasks,
  type QualifyCorpusOptions,
  qualifyCorpus,
} from "@counterfoil/qualify";
import { loadSigningKey, prepareReceiptsFolder, writeReceipt } from "@counterfoil/receipts/internal";
import { keepPatch } from "../agents/receipt.js";
import { type AgentRun, type AgentRunOptions, runAgent } from "../agents/run.js";
import { readVerified } from "../score/score.js";
import { followShards, type SlurmOptions } from "./follow.js";
import { draftsOf, type Work } from "./shard.js";

const byId = (a: { task_id: string }, b: { task_id: string }) =>
  a.task_id < b.task_id ? -1 : Number(a.task_id > b.task_id);

/** Whether Slurm is installed here. If not, the functions below do their work on this machine. */
export const hasSlurm = () => findProgram("sbatch") !== undefined;

export async function mineOnSlurm(options: MineOptions, slurm: SlurmOptions): Promise<Mined> {
  if (!hasSlurm()) return mineTasks(options);
  if (options.limit !== undefined) throw new UsageError("usage", "shards cannot share a --limit; give a shorter range");
  const commits = await commitsToMine(options);
  // A branch may move while shards wait.
  const range = options.range.replace(/(^|\.\.\.?)(?:(?!\.\.).)*$/s, `$1${commits[0] ?? "HEAD"}`);
  const work: Work = { kind: "mine", options: commits.length > 0 ? { ...options, range } : options };
  return spread<Mined, Mined>(work, slurm, undefined, (parts) => {
    const made = new Set(parts.flatMap((part) => part.made));
    const skipped = new Map(parts.flatMap((part) => part.skipped).map((each) => [each.commit, each]));
    return {
      made: commits.map((commit) => commit.slice(0, 12)).filter((id) => made.has(id)),
      skipped: commits.flatMap((commit) => skipped.get(commit) ?? []),
      resumed: parts.reduce((sum, { resumed }) => sum + resumed, 0),
    };
  });
}

export async function qualifyOnSlurm(options: QualifyCorpusOptions, slurm: SlurmOptions): Promise<CorpusResult> {
  if (!hasSlurm()) return qualifyCorpus(options);
  return spread<CorpusResult, CorpusResult>(
    { kind: "qualify", options },
    slurm,
    options.receipts ?? "receipts",
    (parts, moved) => ({
      ok: parts.every(({ ok }) => ok),
      tasks: parts
        .flatMap(({ tasks }) => tasks.map((task) => ({ ...task, recorded: moved(task.recorded) })))
        .sort(byId),
      findings: parts[0]?.findings ?? [],
    }),
  );
}

export async function runAgentOnSlurm(options: AgentRunOptions, slurm: SlurmOptions): Promise<AgentRun> {
  if (!hasSlurm()) return runAgent(options);
  return spread<AgentRun, AgentRun>(
    { kind: "attempts", options },
    slurm,
    options.out ?? "receipts",
    (parts, moved) => ({
      name: options.name,
      attempts: parts
        .flatMap(({ attempts }) => attempts.map((each) => ({ ...each, receipt: moved(each.receipt) })))
        .sort(byId),
      findings: parts[0]?.findings ?? [],
    }),
  );
}

async function spread<Part, Whole>(
  work: Work,
  slurm: SlurmOptions,
  ledger: string | undefined,
  merge: (parts: Part[], moved: (path: string | null) => string | null) => Whole,
): Promise<Whole> {
  const { signal, onProgress, root, shard } = work.options;
  if (shard) throw new UsageError("usage", "--slurm makes the shards itself; leave out --shard");
  if (work.kind !== "mine" && !existsSync(root))
    throw new CounterfoilError("corpus_not_found", `${root} does not exist`);
  const key = "sign" in work.options && work.options.sign !== undefined ? loadSigningKey(work.options.sign) : undefined;
  if (ledger !== undefined) prepareReceiptsFolder(ledger);
  const order = { ...work, options: { ...work.options, signal: undefined }, shards: slurm.shards } as Work & {
    shards: number;
  };
  const name = `counterfoil-${sha256Hex(JSON.stringify([process.cwd(), order])).slice(0, 12)}`;
  // Every node sees the corpus, and no agent does.
  const folder = resolve(root, ".slurm", name);
  const parts = await followShards<Part>(folder, name, order, { ...slurm, signal, onProgress });

  const moved = new Map<string, string>();
  const drafts = parts
    .flatMap((_, at) => draftsOf(folder, at + 1))
    .filter((draft) => existsSync(join(draft, "ledger.jsonl")));
  if (ledger !== undefined && drafts.length > 0) {
    const isUsed = existsSync(join(ledger, "ledger.jsonl"));
    const kept = new Map(
      (isUsed ? (await readVerified([ledger])).documents : []).map(({ path, document }) => [document.sha256, path]),
    );
    const { documents } = await readVerified(drafts);
    for (const { path } of documents.sort(
      (a, b) => Date.parse(a.document.ended_at) - Date.parse(b.document.ended_at),
    )) {
      const { sha256, ...body } = JSON.parse(readFileSync(path, "utf8"));
      if (body.patch?.bytes > 0)
        keepPatch(ledger, readFileSync(join(dirname(path), "patches", `${body.patch.sha256}.patch`)));
      moved.set(path, kept.get(sha256) ?? (await writeReceipt(body, { out: ledger, sign: key })).path);
    }
  }
  const whole = merge(parts, (path) => path && (moved.get(path) ?? path));
  removeFolder(folder);
  try {
    rmdirSync(dirname(folder));
  } catch {
    // Another job is using it.
  }
  return whole;
}
