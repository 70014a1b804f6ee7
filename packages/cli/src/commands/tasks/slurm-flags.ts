import { fileURLToPath } from "node:url";
import { hasSlurm, type SlurmOptions } from "@counterfoil/benchmark";
import { UsageError } from "@counterfoil/core/internal";
import { positiveInteger } from "../../frame/arguments.js";
import type { Flags, FlagValues, Outcome } from "../../frame/command.js";

export const SLURM_FLAGS = {
  slurm: { value: "N", help: "Run as a Slurm array job of N shards, and merge the results; with no Slurm, run here" },
  sbatch: { value: "OPTION", repeats: true, help: "An option for sbatch, as in --sbatch=--partition=short" },
} as const satisfies Flags;

export function slurmOptions({ slurm, sbatch }: FlagValues<typeof SLURM_FLAGS>): SlurmOptions | undefined {
  const shards = positiveInteger("slurm", slurm);
  if (shards === undefined && sbatch) throw new UsageError("usage", "--sbatch goes with --slurm");
  // This file is built into dist/bin.
  const worker = [process.execPath, fileURLToPath(new URL("counterfoil.js", import.meta.url)), "corpus", "shard"];
  return shards === undefined ? undefined : { shards, sbatch, worker };
}

/** What the progress bar counts. */
export const unitOf = (slurm: SlurmOptions | undefined, otherwise: string) =>
  slurm && hasSlurm() ? "shards" : otherwise;

export function slurmNote(slurm: SlurmOptions | undefined): Pick<Outcome, "stderr"> {
  return slurm && !hasSlurm() ? { stderr: ["sbatch is not on PATH, so the work ran on this machine"] } : {};
}
