// From all the inputs on which the versions differ, to one small example for each cause, shown again in new processes.
import { groupBy } from "@counterfoil/core/internal";
import type { Value } from "@counterfoil/runners/internal";
import { changedAt, type Exploration, pointsOf } from "./explore.js";
import type { Trials, Tried } from "./trials.js";
import { isCompound, isPlain, RESULT, sizeOf } from "./values.js";
import { simpler } from "./vary.js";
import type { Watched } from "./watch.js";

const [MAX_EXAMPLES, MAX_SHRINKS, MAX_CANDIDATES, CONFIRM_MS] = [8, 6, 150, 5000];
/** The order of a set of two agrees between two processes by chance, half of the time. */
const ORDER_SEEDS = [2, 3, 4, 5, 6, 7];

export interface Example {
  tried: Tried;
  facet: string;
  /** The edited blocks that it passes, in either version, or else the changed functions that it enters. */
  cause: number[];
}

function exampleOf(tried: Tried, trials: Trials, watched: Watched): Example[] {
  const [facet, points] = [trials.differenceIn(tried), pointsOf(tried)];
  const edited = points.filter((point) => watched.points[point]?.isEdited);
  const cause = edited.length > 0 ? edited : changedAt(points, watched).map(({ id }) => -id);
  return facet && cause.length > 0 ? [{ tried, facet, cause: [...new Set(cause)] }] : [];
}

const rankOf = ({ tried: { seed, call, steps }, facet }: Example) => [
  Number(!seed.target.isPublic),
  Number(!isPlain(call)),
  Number(!facet.startsWith(RESULT)),
  Number(seed.target.edits.length === 0),
  Math.min(steps, 3),
  sizeOf(call),
];

function byRank(a: Example, b: Example): number {
  const other = rankOf(b);
  return (
    rankOf(a)
      .map((each, at) => each - (other[at] ?? 0))
      .find(Boolean) ?? 0
  );
}

/** An input that passes all the edits of another, and more, may differ for the same reason. */
function onePerCause(examples: Example[]): Example[] {
  const best = [...groupBy(examples.sort(byRank), ({ cause }) => `${cause.toSorted()}`).values()].flatMap((own) =>
    own.slice(0, 1),
  );
  const chosen: Example[] = [];
  for (const example of best)
    if (!chosen.some(({ cause }) => cause.some((point) => example.cause.includes(point)))) chosen.push(example);
  return chosen.slice(0, MAX_EXAMPLES);
}

const typeOf = (value: Value | undefined) => (isCompound(value) ? value.type : typeof value);

export async function examplesIn(
  { tried, stocks }: Exploration,
  trials: Trials,
  watched: Watched,
  ms: number,
): Promise<Example[]> {
  const endsAt = performance.now() + ms;
  const examples = onePerCause(tried.flatMap((each) => exampleOf(each, trials, watched)));
  let open = examples;
  for (let round = 0; round < MAX_SHRINKS && open.length > 0 && performance.now() < endsAt; round++) {
    const inputs = open.flatMap(({ tried: { seed, call, steps, host } }) =>
      simpler(call, stocks.get(seed.target)?.seen ?? new Map())
        .slice(0, MAX_CANDIDATES)
        .map((each) => ({ seed, host, call: each, steps: steps + 1 })),
    );
    const found = (await trials.run(inputs, endsAt - performance.now())).flatMap((each) =>
      exampleOf(each, trials, watched),
    );
    open = open.filter((example) => {
      const isAlike = ({ tried: { seed, old }, facet, cause }: Example) =>
        seed === example.tried.seed &&
        facet === example.facet &&
        typeOf(old.result.returned) === typeOf(example.tried.old.result.returned) &&
        cause.every((point) => example.cause.includes(point));
      const [smallest] = found.filter(isAlike).sort((a, b) => sizeOf(a.tried.call) - sizeOf(b.tried.call));
      return smallest && Object.assign(example, smallest);
    });
  }
  let confirmed = await repeated(examples, trials, 1);
  for (const seed of ORDER_SEEDS) {
    const doubted = confirmed.filter(isOnlyOrder);
    const kept = await repeated(doubted, trials, seed);
    confirmed = confirmed.filter((each) => !doubted.includes(each) || kept.includes(each));
  }
  return confirmed;
}

function isOnlyOrder({ tried: { old, now, seed } }: Example): boolean {
  const [before, after] = [old, now].map(({ result }) => [...JSON.stringify(result)].sort().join(""));
  return seed.target.file.language === "python" && before === after;
}

async function repeated(examples: Example[], trials: Trials, seed: number): Promise<Example[]> {
  const again = await trials.run(
    examples.map(({ tried }) => tried),
    CONFIRM_MS,
    seed,
  );
  return examples.filter(({ tried, facet }) =>
    again.some((each) => each.call === tried.call && trials.repeats(tried, each, facet)),
  );
}
