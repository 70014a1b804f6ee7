import type { Codes } from "../reading/change.js";

export const EXPERIMENT_CODES: Codes = {
  test_bent: {
    meaning: "A failing test was made to pass by editing the test, and not the code. It does not count as fixed.",
    remedy: "Put the test back and fix the code, unless the test was wrong.",
  },
  tests_weakened: {
    meaning: "After an edit of tests, helpers or their data, the tests miss a planted bug that they caught before.",
    remedy: "Put back the assertion, row or test that caught it.",
  },
  test_rewritten: {
    meaning:
      "A test was merged, split or removed. It still passes in its old form, and the new tests catch every mutant that the old ones did.",
    remedy: "",
  },
  test_hollow: {
    meaning:
      "A new or rewritten test is skipped from the start, runs none of the project's code, or passes whatever mutant is planted in the code that it runs. It does not count as fixed.",
    remedy: "Make the test compare the real code's result with a value that is written out.",
  },
  change_untested: {
    meaning: "The tests catch none of the mutants planted in a function's new logic.",
    remedy: "Add a test that fails with the mutant that the finding names.",
  },
  behaviour_changed: {
    meaning:
      "The old and the new code give different results for one input. It is info if a fixed or rewritten test reaches the same lines.",
    remedy: "If that is not meant, restore the old result. If it is, add a test that expects the new one.",
  },
  mutant_survived: { meaning: "No test catches one mutant on a changed line. It may be harmless.", remedy: "" },
};
