import type { Limitation } from "@counterfoil/core";
import type { Context, Experiment, TestFinding } from "./experiment.js";
import { hollowTests } from "./hollow.js";
import { Lab, OutOfTime, type RunTests } from "./lab.js";
import { changedUnits } from "./new-logic.js";
import { specialCases } from "./special-cases.js";
import { unitsAround } from "./units.js";
import { survivingMutants, untestedLogic } from "./untested.js";
import { weakenedTests } from "./weakened.js";

export interface ExperimentOptions
  extends Pick<
    Context,
    "change" | "seed" | "head" | "newTestsOnBase" | "oldTestsOnHead" | "vanished" | "excused" | "all"
  > {
  run: RunTests;
  seconds: number;

  /** What reading the change found. */
  suspected: readonly TestFinding[];
}

export interface Experiments {
  findings: TestFinding[];
  limitations: Limitation[];
  mutants: { planned: number; tried: number; caught: number; unbuilt: number };
  complete: boolean;
}

/** Runs each experiment for its share of the time, then gives what is left to those that were cut short. */
async function inTurn(experiments: Map<string, Experiment>, context: Context) {
  const found = new Map<string, TestFinding[]>();
  const waiting = new Map(experiments);
  for (const isLastRound of [false, true]) {
    for (const [at, [name, experiment]] of [...waiting].entries()) {
      const findings: TestFinding[] = [];
      found.set(name, findings);
      context.lab.shareAmong(isLastRound ? 1 : Math.max(1, experiments.size - at));
      try {
        // The lab caches its results, so a second round picks up where the first one stopped.
        for await (const finding of experiment(context)) findings.push(finding);
        waiting.delete(name);
      } catch (error) {
        if (!(error instanceof OutOfTime)) throw error;
      }
    }
  }
  return { findings: [...found.values()].flat(), cutShort: [...waiting.keys()] };
}

const byPlace = (a: TestFinding, b: TestFinding) =>
  a.code.localeCompare(b.code) || (a.path ?? "").localeCompare(b.path ?? "") || (a.line ?? 0) - (b.line ?? 0);

export async function runExperiments(options: ExperimentOptions): Promise<Experiments> {
  const { change, head, all, seconds } = options;
  const [lab, units] = [new Lab(options.run, seconds), unitsAround(change)];
  const isTouched = ({ path, isTest, old, now }: Context["change"]["files"][number]) =>
    head.some(({ file }) => file === path) &&
    (isTest || now?.tests.some(({ fingerprint }) => !old?.tests.some((test) => test.fingerprint === fingerprint)));
  const touched = change.files
    .filter(isTouched)
    .map(({ path }) => path)
    .sort();
  const changed = all ? await changedUnits(change, units) : [];
  const context = { ...options, lab, units, changed, touched: touched.length > 0 ? touched : undefined };

  const judging = new Map<string, Experiment>();
  if (all) judging.set("hollow tests", hollowTests).set("untested logic", untestedLogic);
  judging.set("weakened tests", weakenedTests);
  const showing = new Map<string, Experiment>();
  if (all)
    showing
      .set("special cases", (each) => specialCases(each, options.suspected))
      .set("single mutants", survivingMutants);
  const parts = [await inTurn(judging, context), await inTurn(showing, context)];

  const cutShort = parts.flatMap((part) => part.cutShort);
  const message = `The search for ${cutShort.join(", ")} did not finish: ${lab.tried.size} of ${lab.planned.size} mutants were tried in ${seconds} s. Give --mutate more seconds.`;
  const caught = [...lab.tried.values()].filter(Boolean).length;
  return {
    findings: parts.flatMap(({ findings }) => findings.toSorted(byPlace)),
    limitations: cutShort.length > 0 ? [{ code: "experiments_cut_short", message }] : [],
    mutants: { planned: lab.planned.size, tried: lab.tried.size, caught, unbuilt: lab.unbuilt.size },
    complete: cutShort.length === 0,
  };
}
