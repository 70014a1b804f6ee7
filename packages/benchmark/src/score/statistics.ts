/** One agent's attempts at one task. */
export interface Tally {
  attempts: number;
  passes: number;
}

const Z_95 = 1.959964;
/** Rates are compared in steps no finer than this. */
const FINEST_STEPS = 60;

/** The chance that `k` attempts, drawn without return from `all`, are all among `some`. */
function allAmong(some: number, all: number, k: number): number {
  let chance = 1;
  for (let drawn = 0; drawn < k; drawn++) chance *= Math.max(0, some - drawn) / (all - drawn);
  return chance;
}

/** pass@k: the unbiased estimate that one of k attempts passes. */
export const passAt = ({ attempts, passes }: Tally, k: number) => 1 - allAmong(attempts - passes, attempts, k);

/** pass^k: the unbiased estimate that all of k attempts pass. */
export const passAll = ({ attempts, passes }: Tally, k: number) => allAmong(passes, attempts, k);

export const mean = (values: readonly number[]) => values.reduce((sum, value) => sum + value, 0) / values.length;

/**
 * Wilson's 95% interval for a mean over tasks. It takes each task as one trial, however many attempts it had. No
 * values between 0 and 1 vary more than such trials do, so repeats never make it too narrow.
 */
export function interval(rate: number, tasks: number): [low: number, high: number] {
  const pull = Z_95 ** 2 / tasks;
  const half = Z_95 * Math.sqrt(Math.max(0, rate * (1 - rate)) / tasks + pull / (4 * tasks));
  const end = (sign: number) => (rate + pull / 2 + sign * half) / (1 + pull);
  return [rate <= 0 ? 0 : end(-1), rate >= 1 ? 1 : end(1)];
}

const commonFactor = (a: number, b: number): number => (b === 0 ? a : commonFactor(b, a % b));

/**
 * The chance of so large a gap if either agent were as likely to lead on each task: an exact, two-sided test that
 * flips the sign of each task's difference. With one attempt each, it is McNemar's exact test.
 */
export function pairedChance(pairs: readonly (readonly [Tally, Tally])[]): number {
  const steps = pairs
    .flat()
    .reduce((so, { attempts }) => Math.min(FINEST_STEPS, (so * attempts) / commonFactor(so, attempts)), 1);
  const gaps = pairs
    .map(([a, b]) => (passAt(a, 1) - passAt(b, 1)) * steps)
    .map((gap) => Math.sign(gap) * Math.round(Math.abs(gap)));
  const side = (sign: number) => gaps.reduce((sum, gap) => sum + Math.max(0, sign * gap), 0);
  // The chance of each total that the side which trails could have had, up to the one that it has.
  const chances = new Float64Array(Math.min(side(1), side(-1)) + 1);
  chances[0] = 1;
  for (const size of gaps.map(Math.abs).filter(Boolean)) {
    for (let total = chances.length - 1; total >= 0; total--)
      chances[total] = ((chances[total] ?? 0) + (total >= size ? (chances[total - size] ?? 0) : 0)) / 2;
  }
  return Math.min(1, 2 * chances.reduce((sum, chance) => sum + chance, 0));
}

/** Holm's correction, so that comparing many pairs does not make one differ by luck. */
export function corrected(chances: readonly number[]): number[] {
  const adjusted: number[] = [];
  let floor = 0;
  for (const [rank, [index, chance]] of [...chances.entries()].sort(([, a], [, b]) => a - b).entries()) {
    floor = Math.max(floor, Math.min(1, chance * (chances.length - rank)));
    adjusted[index] = floor;
  }
  return adjusted;
}
