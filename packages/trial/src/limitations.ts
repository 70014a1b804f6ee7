import { applying, type Limitation } from "@counterfoil/core";
import type { Confinement } from "@counterfoil/exec";
import type { TestRun } from "./run-tests.js";

/** What no run of tests rules out, given what these runs had and what was enforced. */
export function runLimitations(
  runs: readonly Partial<Pick<TestRun, "borrowed" | "escaped">>[],
  confine?: Confinement,
): Limitation[] {
  return [
    ...applying([
      [
        true,
        "tests_not_isolated",
        "The tests ran in the same process as the code under test, which could forge their report, patch their assertions, or read them and answer only their inputs.",
      ],
      [!confine, "unconfined", "The tests ran with the caller's rights, and could reach outside their workspace."],
      [
        runs.some(({ borrowed }) => borrowed),
        "dependencies_borrowed",
        "Every run used the node_modules or Python environment that is installed now. No digest covers it, and a change to the dependencies was not tested.",
      ],
      [runs.some(({ escaped }) => escaped), "process_escaped", "A process that the tests started could not be ended."],
    ]),
    ...(confine?.limitations ?? []),
  ];
}
