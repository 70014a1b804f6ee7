import { CounterfoilError, commandLine } from "@counterfoil/core/internal";
import { execute } from "@counterfoil/exec";

export interface ArrayJob {
  /** Tells its shards from the user's other jobs. */
  name: string;
  /** What each shard runs. */
  command: readonly string[];
  /** The file for a shard's output, with `%a` for its number. */
  log: string;
}

const PATIENCE_MS = 120_000;

async function slurm(program: string, args: readonly string[], signal?: AbortSignal): Promise<string> {
  const [out, errors] = [[] as Buffer[], [] as Buffer[]];
  const { exitCode, launchError } = await execute({
    ...{ command: [program, ...args], cwd: process.cwd(), env: process.env, timeoutMs: PATIENCE_MS, signal },
    onStdout: (chunk) => void out.push(chunk),
    onStderr: (chunk) => void errors.push(chunk),
  });
  if (exitCode === 0) return Buffer.concat(out).toString();
  if (signal?.aborted) throw new CounterfoilError("interrupted", "interrupted");
  throw new CounterfoilError(
    "slurm_failed",
    `${program} failed: ${launchError ?? Buffer.concat(errors).toString().trim()}`,
  );
}

/** `options` are the user's own for sbatch. Ours come later, and so prevail. */
export async function submit({ name, command, log }: ArrayJob, shards: readonly number[], options: readonly string[]) {
  const ours = [
    `--job-name=${name}`,
    `--array=${rangesOf(shards)}`,
    `--output=${log}`,
    "--open-mode=append",
    "--no-requeue",
  ];
  await slurm("sbatch", [...options, ...ours, `--wrap=exec ${commandLine(command)}`]);
}

/** As `1-3,7`, since Slurm limits the length of the list. */
function rangesOf(numbers: readonly number[]): string {
  const all = new Set(numbers);
  const ranges = numbers.flatMap((first) => {
    let last = first;
    while (!all.has(first - 1) && all.has(last + 1)) last++;
    return all.has(first - 1) ? [] : `${first}-${last}`;
  });
  return ranges.join();
}

/** The shards that are waiting, running or being wound up. */
export async function queued({ name }: ArrayJob, signal?: AbortSignal): Promise<Set<number>> {
  const listing = await slurm(
    "squeue",
    ["--noheader", "--array", "--all", "--me", `--name=${name}`, "--format=%K"],
    signal,
  );
  return new Set(listing.match(/\d+/g)?.map(Number));
}

export async function cancel({ name }: ArrayJob): Promise<void> {
  await slurm("scancel", [`--name=${name}`, `--user=${process.getuid?.()}`]);
}
