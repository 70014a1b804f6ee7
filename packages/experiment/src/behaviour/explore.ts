// Tries the tests' own calls and inputs near them, and then goes on from those that took a new path.
import { groupBy } from "@counterfoil/core/internal";
import type { Value } from "@counterfoil/runners/internal";
import { crossings } from "./crossings.js";
import { Dice } from "./dice.js";
import { hintsFor, optionsOf, wordsAround } from "./hints.js";
import type { Seed } from "./record.js";
import type { Target } from "./targets.js";
import type { Input, Trials, Tried } from "./trials.js";
import { isPlain, sizeOf } from "./values.js";
import { placesIn, type Stock, vary } from "./vary.js";
import type { Watched } from "./watch.js";

const ROUNDS = 3;
/** Of each round: in all, and for one function. */
const INPUTS = { all: 2400, least: 40, most: 800 };
/** Each call that holds a test's objects takes a run of that test, in each round. */
const SEEDS = { plain: 150, live: 48, crossed: 4 };

/** The changed functions that these points lie in. */
export function changedAt(points: Iterable<number>, { targets, points: all }: Watched): Target[] {
  const found = Array.from(points, (point) => (point < 0 ? targets[-point - 1] : all[point]?.target));
  return [...new Set(found)].flatMap((target) => (target?.edits.length ? target : []));
}

export const pointsOf = ({ seed, old, now }: Tried) => [-seed.target.id, ...old.points, ...now.points];

const distinct = (values: Value[]) => [...new Map(values.map((value) => [JSON.stringify(value), value])).values()];

/** One of each kind, then a second of each, and so on. */
function inTurn<T>(items: T[], kindOf: (item: T) => string): T[] {
  const ranked = [...groupBy(items, kindOf).values()].flatMap((own) => own.map((item, rank) => ({ item, rank })));
  return ranked.sort((a, b) => a.rank - b.rank).map(({ item }) => item);
}

function chosenSeeds(seeds: Seed[], watched: Watched, share: number): Seed[] {
  const edited = ({ points }: Seed) => [...points].filter((point) => watched.points[point]?.isEdited).length;
  const reaching = seeds.filter(({ points }) => points.size > 0);
  const different = [
    ...groupBy(reaching, ({ call, given }) => JSON.stringify(isPlain(call) ? call : given)).values(),
  ].flatMap((same) => same.slice(0, 1));
  const ordered = inTurn(
    different.toSorted((a, b) => edited(b) - edited(a)),
    ({ points }) => `${[...points].sort()}`,
  );
  return [
    ...ordered.filter(({ call }) => isPlain(call)).slice(0, SEEDS.plain),
    ...ordered.filter(({ call }) => !isPlain(call)).slice(0, Math.ceil(SEEDS.live * share)),
  ];
}

export interface Exploration {
  tried: Tried[];
  stocks: Map<Target, Stock>;
}

export async function explore(
  trials: Trials,
  seeds: Seed[],
  watched: Watched,
  { ms, isSecret }: { ms: number; isSecret(text: string): boolean },
): Promise<Exploration> {
  const endsAt = performance.now() + ms;
  const groups = [...groupBy(seeds, ({ target }) => target)].filter(
    ([target, own]) => !target.obstacle && own.some(({ points }) => points.size > 0),
  );
  const weightOf = ({ edits }: Target) => (edits.length > 0 ? 4 : 1);
  const total = groups.reduce((sum, [target]) => sum + weightOf(target), 0);
  const fields = groups.map(([target, own]) => {
    const places = groupBy(
      own.flatMap(({ call }) => placesIn(call)),
      ([place]) => place,
    );
    const stock: Stock = {
      dice: new Dice(),
      hints: hintsFor(
        isSecret,
        changedAt(
          own.flatMap(({ points }) => [...points]),
          watched,
        ),
      ),
      // A value that few tests give is as good as one that all do.
      seen: new Map(Array.from(places, ([place, all]) => [place, distinct(all.map(([, value]) => value))])),
      options: optionsOf(target),
      words: wordsAround(watched.targets),
    };
    const share = weightOf(target) / total;
    const first = chosenSeeds(own, watched, share).map((seed): Input => ({ seed, call: seed.call, steps: 0 }));
    const count = Math.min(INPUTS.most, Math.max(INPUTS.least, Math.round(INPUTS.all * share)));
    return { target, stock, count, first, parents: first, known: new Set(first.map(identityOf)) };
  });

  const tried: Tried[] = [];
  for (let round = 0; round < ROUNDS && performance.now() < endsAt; round++) {
    const answered = new Set(tried.map(({ seed }) => seed.target));
    const inputs = fields.flatMap(({ stock, count, first, parents, known }) => [
      ...first.filter((input) => round === 0 || trials.hasNewHost(input, answered)),
      ...(round === 1 ? crossed(parents, stock, known).slice(0, 2 * count) : []),
      ...variations(parents, stock, count, known),
    ]);
    if (inputs.length === 0) break;
    tried.push(...(await trials.run(inputs, (endsAt - performance.now()) / (ROUNDS - round))));
    const byTarget = groupBy(tried, ({ seed }) => seed.target);
    for (const field of fields) {
      const own = byTarget.get(field.target);
      field.parents = own ? promising(own, watched) : field.first.filter(({ call }) => isPlain(call));
    }
  }
  return { tried, stocks: new Map(fields.map(({ target, stock }) => [target, stock])) };
}

const identityOf = ({ seed, call }: Input) => JSON.stringify(isPlain(call) ? call : [seed.anchor, call]);

function crossed(parents: Input[], stock: Stock, known: Set<string>): Input[] {
  const own = [...new Set(parents)].filter(({ steps }) => steps === 0).slice(0, SEEDS.crossed);
  const made = own.flatMap(({ seed, call }) => crossings(call, stock).map((each) => ({ seed, call: each, steps: 2 })));
  return made.filter((input) => known.size < known.add(identityOf(input)).size);
}

function variations(parents: Input[], stock: Stock, count: number, known: Set<string>): Input[] {
  const made: Input[] = [];
  for (let tries = 0; tries < 3 * count && made.length < count && parents.length > 0; tries++) {
    let input = parents[tries % parents.length];
    for (let more = true; input && more; more = stock.dice.oneIn(3))
      input = { seed: input.seed, call: vary(input.call, stock), steps: input.steps + 1 };
    if (!input || known.has(identityOf(input))) continue;
    known.add(identityOf(input));
    made.push(input);
  }
  return made;
}

/** A few inputs for each path through the changed code, of those that the old code took without complaint. */
function promising(tried: Tried[], watched: Watched): Input[] {
  const reaching = tried.filter((each) => changedAt(pointsOf(each), watched).length > 0);
  const valid = reaching.filter(({ old }) => !old.result.raised);
  const kindOf = (each: Tried) =>
    `${pointsOf(each).sort()} ${typeof each.old.result.returned === "boolean" && each.old.result.returned}`;
  const nearest = (valid.length > 0 ? valid : reaching).toSorted(
    (a, b) => Math.sign(a.steps) - Math.sign(b.steps) || sizeOf(a.call) - sizeOf(b.call),
  );
  const edits = (each: Tried) => new Set(pointsOf(each).filter((point) => watched.points[point]?.isEdited)).size;
  const byEdits = nearest.toSorted((a, b) => edits(b) - edits(a));
  const someOf = (isOwn: boolean) =>
    inTurn(
      byEdits.filter(({ steps }) => (steps === 0) === isOwn),
      kindOf,
    ).slice(0, 40);
  const chosen = [...someOf(false), ...someOf(true)];
  // In a long function few inputs pass the edits, and those few get as many turns as all the others.
  const closest = chosen.filter((each) => edits(each) > 0);
  return chosen.flatMap((each, at) => [closest[at % closest.length] ?? [], each].flat());
}
