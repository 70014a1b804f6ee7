import { ResultIndex, type TestResult } from "@counterfoil/trial";
import type { Evidence } from "../evidence/evidence.js";
import { testFinder } from "../evidence/lists.js";
import { about, causeOf, type Rule } from "./rule.js";

export const regressions: Rule<Evidence> = {
  codes: {
    test_broken: {
      meaning: "A test fails after the change, and did not fail before it. It failed again when it was rerun.",
      remedy: "Fix the code. If the old behaviour is no longer wanted, change the test to say what is.",
    },
    test_still_failing: {
      meaning: "A test fails both before and after the change.",
      remedy: "Fix it, or pass --accept test_still_failing to fail only on new failures.",
    },
    test_vanished: {
      meaning:
        "A test ran before the change and does not run now, under any name. If the code that only it ran was deleted too, this is a warning, and otherwise an error.",
      remedy: "Put the test back, unless it was meant to go.",
    },
    test_newly_skipped: {
      meaning: "A test ran before the change, and is now skipped, left to do, or expected to fail.",
      remedy: "Let the test run again, unless the skip is meant.",
    },
    test_waived: { meaning: "A test would have failed the check, and --allow-test waives it.", remedy: "" },
  },
  inspect({ lists, runs, flakes, removedCode }) {
    const find = testFinder(runs);
    const onHead = new ResultIndex(runs.head.tests);
    const flaky = new Set(flakes.map(({ test }) => test.id));
    const failing = (ids: string[], code: string, when: string) =>
      ids
        .filter((id) => !flaky.has(id))
        .map(find)
        .map((test) => about(test, code, "error", `${failureOf(test)} ${when}${causeOf(test)}`));
    const absence = (test: TestResult) => {
      const hider = onHead.groupsAround(test).find(({ outcome }) => outcome === "failed");
      const code = hider ? undefined : removedCode?.get(test.id);
      if (code) return about(test, "test_vanished", "warning", `was removed together with ${code}, which only it ran`);
      return about(test, "test_vanished", "error", `no longer runs${hider ? `, since ${hider.id} fails` : ""}`);
    };
    const skip = ({ outcome }: TestResult) =>
      `ran before the change and is now ${outcome === "passed" ? "skipped in part, or left to do" : "skipped"}`;
    return [
      ...failing(lists.broken, "test_broken", "after the change"),
      ...failing(lists.still_failing, "test_still_failing", "before and after the change"),
      ...lists.vanished.map(find).map(absence),
      ...lists.newly_skipped
        .map(find)
        .map((test) =>
          about(test, "test_newly_skipped", "error", skip(onHead.get(test.id) ?? { ...test, outcome: "skipped" })),
        ),
    ];
  },
};

const failureOf = ({ group }: TestResult) => (group === "unloadable" ? "fails to load, build or set up" : "fails");
