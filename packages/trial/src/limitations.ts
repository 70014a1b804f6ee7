import { applying, type Limitation } from "@counterfoil/core/internal";
import { type Confinement, sandboxLimitations } from "@counterfoil/exec/internal";
import type { TestRun } from "./test-run.js";

/** What no run of tests rules out, given what these runs had and what was enforced. */
export function runLimitations(
  runs: readonly Partial<Pick<TestRun, "borrowed" | "escaped" | "sandbox">>[],
  confine?: Confinement,
): Limitation[] {
  const kind = runs.find(({ sandbox }) => sandbox)?.sandbox;
  return [
    ...applying([
      [
        true,
        "tests_not_isolated",
        "The tests ran in the same process as the code under test, which could forge their report, patch their assertions, or read them and answer only their inputs.",
      ],
      [
        runs.some(({ borrowed }) => borrowed),
        "dependencies_borrowed",
        "Every run used the node_modules or Python environment that is installed now. No digest covers it, and a change to the dependencies was not tested.",
      ],
      [runs.some(({ escaped }) => escaped), "process_escaped", "A process that the tests started could not be ended."],
    ]),
    ...(kind ? sandboxLimitations(kind, confine?.network ?? true) : []),
  ];
}
