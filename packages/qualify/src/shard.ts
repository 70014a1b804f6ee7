import { sha256Hex, UsageError } from "@counterfoil/core/internal";

export interface Shard {
  /** From 1. */
  index: number;
  total: number;
}

type Environment = Record<string, string | undefined>;

/** By its id alone, so that a task stays in its shard while others come and go. */
export function isInShard(id: string, { index, total }: Shard): boolean {
  return Number.parseInt(sha256Hex(id).slice(0, 12), 16) % total === index - 1;
}

/** Reads `I/N`. With `auto/N` or `auto`, what is left out comes from a scheduler's variables. */
export function parseShard(text: string, env: Environment = process.env): Shard {
  const misuse = (cause: string) => new UsageError("invalid_shard", `--shard ${text}: ${cause}`);
  const [, index, total] = /^(\d+(?=\/)|auto)(?:\/(\d+))?$/.exec(text.trim()) ?? [];
  if (!index) throw misuse("give I/N, as in 1/4, or auto/N under a scheduler");
  const found = index === "auto" ? fromScheduler(env, Number(total)) : { index: Number(index) };
  if (!found) throw misuse("no index was found from GitLab, a Kubernetes Indexed Job, AWS Batch or Slurm; give I/N");
  if (total === undefined && !found.total)
    throw misuse("this scheduler does not tell the number of shards; give auto/N");
  if (total !== undefined && found.total && found.total !== Number(total))
    throw misuse(`the scheduler runs ${found.total} shards`);
  const shard = { index: found.index, total: Number(total ?? found.total) };
  checkShard(shard);
  return shard;
}

export function checkShard({ index, total }: Shard): void {
  if (Number.isSafeInteger(index) && Number.isSafeInteger(total) && index >= 1 && index <= total) return;
  throw new UsageError("invalid_shard", `there is no shard ${index} of ${total}; shards count from 1`);
}

function fromScheduler(env: Environment, stated: number): { index: number; total?: number } | undefined {
  const fromZero = env.JOB_COMPLETION_INDEX || env.AWS_BATCH_JOB_ARRAY_INDEX;
  if (fromZero) return { index: Number(fromZero) + 1 };
  if (env.SLURM_ARRAY_TASK_ID) {
    const id = Number(env.SLURM_ARRAY_TASK_ID);
    // A shard that is sent again comes in an array of its own, so only its id may decide which it is.
    if (stated > 0 && Number(env.SLURM_ARRAY_TASK_COUNT) <= stated) return { index: id % stated || stated };
    if (env.SLURM_ARRAY_TASK_COUNT === "1" && id > 1) return { index: id };
    const offset = id - Number(env.SLURM_ARRAY_TASK_MIN ?? 0);
    return { index: offset / Number(env.SLURM_ARRAY_TASK_STEP ?? 1) + 1, total: Number(env.SLURM_ARRAY_TASK_COUNT) };
  }
  // Other tools use the same two names, and count from 0.
  return env.GITLAB_CI ? { index: Number(env.CI_NODE_INDEX || 1), total: Number(env.CI_NODE_TOTAL) } : undefined;
}
