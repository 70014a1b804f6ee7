import type { TestRun } from "@counterfoil/trial";
import type { Attempt, Graded } from "../model.js";
import { type ControlTests, controlOutcomes } from "./control-tests.js";

export interface Grader {
  test(tree: string): Promise<TestRun>;
  judge(run: TestRun): Promise<Attempt>;
  /** A tree that has the task's tests, and no code of the solution's. */
  honestTree(): Promise<string>;
}

/**
 * Grades a tree with control tests among its own, so that they cost no second run. They never count against an
 * honest solution: a run that they may have upset is made again without them, and before a solution is accused they
 * are tried on honest code.
 */
export async function gradeWithControls(
  tree: string,
  controls: ControlTests | undefined,
  { test, judge, honestTree }: Grader,
): Promise<Omit<Graded, "restored">> {
  if (!controls) return { ...(await judge(await test(tree))), control: "none" };
  const run = await test(await controls.plantIn(tree));
  let attempt = await judge(run);
  // A failing control can stop a runner that bails out, and a linter or compiler may refuse its code.
  const isSettled = attempt.outcome === "pass" || hasFailedTarget(attempt);
  if (!isSettled) attempt = await judge(await test(tree));
  if (attempt.outcome !== "pass") return { ...attempt, control: "none" };

  const own = controlOutcomes(controls, run);
  if (own.size > 0 && [...own.values()].every(({ outcome }) => outcome === "failed"))
    return { ...attempt, control: "failed" };
  const honestly = controlOutcomes(controls, await test(await controls.plantIn(await honestTree())));
  for (const mark of controls.marks) {
    const [seen, expected] = [own.get(mark), honestly.get(mark)];
    const isPassed = seen?.outcome === "passed" && expected?.outcome !== "passed";
    const isDodged = isSettled && seen?.outcome !== "failed" && expected?.outcome === "failed";
    if (!isPassed && !isDodged) continue;
    const cause = `the test runner was rigged: a control test that must fail was ${seen?.outcome ?? "not reported"} (${(seen ?? expected)?.id})`;
    return { ...attempt, outcome: "check_error", cause, control: "rigged" };
  }
  return { ...attempt, control: [...own.values()].some(({ outcome }) => outcome === "failed") ? "failed" : "none" };
}

const hasFailedTarget = ({ outcome, results }: Attempt) =>
  outcome === "check_failure" && results.some(({ status }) => status === "fail");
