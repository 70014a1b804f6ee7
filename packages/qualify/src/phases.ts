import { errorCode, type Finding, inParallel, type Limitation } from "@counterfoil/core/internal";
import { phaseStatus, type QualificationReceipt } from "@counterfoil/receipts/internal";
import { type Conditions, type Control, type Mutation, PHASES, type Phase, type Rig, type Task } from "./model.js";
import { withRig } from "./rigs.js";

export interface PhasePlan {
  repeat: number;
  mostHunks: number;
  /** Seconds for planting mutants in the fix. */
  mutate?: number;
  /** How many of this task's runs may overlap. */
  width: number;
  onAttempt(): void;
}

export type PhaseResults = Pick<QualificationReceipt, Phase | "controls" | "cleanup"> & {
  limitations: Limitation[];
  doubts: Finding[];
  mutation?: Mutation;
  /** Why clean-up failed, where no attempt says so. */
  leftOver?: string;
};

/** The one flow of both formats: red without the fix, green with it, and red for each wrong solution. */
export async function runPhases(task: Task, plan: PhasePlan, conditions: Conditions): Promise<PhaseResults> {
  let results: PhaseResults | undefined;
  try {
    return await withRig(task, conditions, async (rig) => {
      results = await runPhasesOn(rig, plan);
      return results;
    });
  } catch (error) {
    if (!results || errorCode(error) !== "cleanup_failed") throw error;
    // A CodeVetter receipt can record a failed clean-up only inside an attempt, and each attempt has recorded its own.
    if (task.format === "codevetter") return results;
    return {
      ...results,
      cleanup: { status: "failed" },
      leftOver: "a workspace could not be removed from the temporary folder",
    };
  }
}

async function runPhasesOn(
  rig: Rig,
  { repeat, mostHunks, mutate, width, onAttempt }: PhasePlan,
): Promise<PhaseResults> {
  const runs = PHASES.flatMap((phase) => Array.from({ length: repeat }, (_, index) => ({ phase, number: index + 1 })));
  const attempts = await inParallel(runs, width, async ({ phase, number }) => {
    const attempt = { attempt: number, ...(await rig.attempt(phase, number)) };
    onAttempt();
    return attempt;
  });
  const phaseOf = (own: typeof attempts) => ({ status: phaseStatus(own), attempts: own });
  const [baseline, known_good] = [phaseOf(attempts.slice(0, repeat)), phaseOf(attempts.slice(repeat))];

  // Tests that cannot tell the fix from the baseline would catch every wrong solution, or none, and show nothing.
  const discriminates = baseline.status === "intended_failure" && known_good.status === "pass";
  const wrong = discriminates ? await rig.wrongSolutions(mostHunks) : [];
  const controls = await inParallel(
    wrong,
    width,
    async ({ attempt, kind, ...place }): Promise<Control> => ({ kind, ...(await attempt()), ...place }),
  );
  const { findings: doubts = [], mutation } = discriminates ? await rig.scrutinise(mutate) : {};
  const isClean = attempts.every(({ outcome }) => outcome !== "cleanup_failure");
  return {
    baseline,
    known_good,
    controls,
    doubts,
    mutation,
    cleanup: { status: isClean ? "complete" : "failed" },
    limitations: rig.limitations(),
  };
}
