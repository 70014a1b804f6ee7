// What became of the calls that the tests make themselves, and of their nearest neighbours.
import { groupBy } from "@counterfoil/core/internal";
import type { Value } from "@counterfoil/runners/internal";
import type { TestResult } from "@counterfoil/trial";
import { changedAt, pointsOf } from "./explore.js";
import type { Seed } from "./record.js";
import { spellCall } from "./spelling.js";
import { type Answer, facetsBetween, type Tried } from "./trials.js";
import { isCompound, isPlain, partsOf, RESULT } from "./values.js";
import type { Watched } from "./watch.js";

export interface OwnCall {
  tests: TestResult[];
  /** The call, as source. */
  input: string;
  /** The changed functions that it reaches. */
  reaches: { name: string; path: string; line: number; endLine: number }[];
  isChanged: boolean;
  /** Only the new code gives another result when it is asked again. */
  countsCalls: boolean;
  /** Only the new code returns an object that equals values which differ. */
  equalsAnything: boolean;
  /** Of the inputs one small change away that the old code takes: how many changed too, and how many results it has for them. */
  near: { tried: number; changed: number; results: number };
}

const LONGEST_INPUT = 200;

const isChanged = ({ old, now }: Tried) => facetsBetween(old.result, now.result).length > 0;
const wavers = ({ result, again }: Answer) => again !== undefined && facetsBetween(result, again).includes(RESULT);
const isAnything = (value: Value = null): boolean =>
  isCompound(value) && (value.type === "anything" || partsOf(value).some((part) => isAnything(part)));
const identityOf = ({ target, call, anchor }: Seed) => JSON.stringify([target.id, isPlain(call) ? call : anchor]);

export function ownCalls(tried: Tried[], seeds: Seed[], watched: Watched): OwnCall[] {
  const bySeed = groupBy(tried, ({ seed }) => seed);
  const makers = groupBy(seeds, identityOf);
  return tried.flatMap((own) => {
    const same = own.steps === 0 ? makers.get(identityOf(own.seed)) : undefined;
    if (!same) return [];
    const near = bySeed.get(own.seed)?.filter(({ steps, old }) => steps === 1 && !old.result.raised) ?? [];
    return {
      tests: [...new Set(same.flatMap(({ tests }) => tests))],
      input: spellCall(own.seed.target, own.call).slice(0, LONGEST_INPUT).toWellFormed(),
      reaches: changedAt(pointsOf(own), watched).map(({ name, file, node }) => ({
        name,
        path: file.path,
        line: node.line,
        endLine: node.endLine,
      })),
      isChanged: isChanged(own),
      countsCalls: wavers(own.now) && !wavers(own.old),
      equalsAnything: isAnything(own.now.result.returned) && !isAnything(own.old.result.returned),
      near: {
        tried: near.length,
        changed: near.filter(isChanged).length,
        results: new Set(near.map(({ old }) => JSON.stringify(old.result.returned))).size,
      },
    };
  });
}
