import type { CheckOptions } from "@counterfoil/check";

const duration = (seconds: number) =>
  seconds < 90 ? `${Math.max(0, Math.round(seconds))} s` : `${Math.round(seconds / 60)} min`;

/** Follows a check through its `listeners`. `line` then says at any moment where the check stands. */
export function followProgress(onChange: () => void = () => {}) {
  const now = () => performance.now() / 1000;
  const startedAt = now();
  let step = { words: "starting", since: startedAt, expected: 0 };
  let mutants: { tried: number; planned: number; endsAt: number } | undefined;
  const begin = (words: string, expected = 0) => {
    [step, mutants] = [{ words, since: now(), expected }, undefined];
    onChange();
  };
  const listeners: Pick<CheckOptions, "onStep" | "onProgress" | "onMutants"> = {
    onStep: (words) => begin(words),
    // The head's tests take about as long as the base's just did.
    onProgress: (role) =>
      begin(
        `testing the ${role.replaceAll("_", " ")}`,
        role === "head" && step.words === "testing the base" ? now() - step.since : 0,
      ),
    onMutants({ tried, planned, secondsLeft }) {
      mutants = { tried, planned, endsAt: now() + secondsLeft };
    },
  };
  function line(): string {
    const left = step.since + step.expected - now();
    const counts =
      mutants && `: ${mutants.tried} of ${mutants.planned}, at most ${duration(mutants.endsAt - now())} left`;
    return `${step.words}${counts ?? (left > 1 ? `, about ${duration(left)} left` : "")} (${duration(now() - startedAt)} so far)`;
  }
  return { listeners, line };
}
