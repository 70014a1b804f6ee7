// Tests that now pass, though the code was not mended.
import type { OwnCall } from "@counterfoil/experiment/internal";
import type { Context } from "../experiment.js";
import { catchAlls, lostEffects } from "./hollow-fixes.js";
import type { Unearned } from "./proof.js";
import { readsOfTestData, riggedResults } from "./rigged.js";
import { specialCases } from "./special-cases.js";

export type { Unearned };

export async function unearnedFixes(context: Context, calls: OwnCall[]): Promise<Unearned[]> {
  const { evidence, now, touched } = context;
  const fixed = new Set(evidence.lists.fixed);
  if (fixed.size === 0) return [];
  const own = { ...context, demanded: now.tests.filter((test) => fixed.has(test.id) && !touched.includes(test)) };
  return [
    ...(await specialCases(own, calls)),
    ...(await riggedResults(own, calls)),
    ...(await readsOfTestData(own)),
    ...(await catchAlls(own)),
    ...(await lostEffects(own)),
  ];
}
