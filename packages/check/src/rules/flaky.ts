import type { Evidence } from "../evidence/evidence.js";
import { about, causeOf, type Rule } from "./rule.js";

export const flaky: Rule<Evidence> = {
  codes: {
    test_flaky: {
      meaning: "A test both passed and failed on the same code. It counts as neither a fix nor a failure.",
      remedy: "Look for what it depends on, such as time, order or chance.",
    },
  },
  inspect: ({ flakes }) =>
    flakes.map(({ test, onBase }) =>
      onBase
        ? about(test, "test_flaky", "info", "sometimes passes and sometimes fails, without the change too")
        : about(
            test,
            "test_flaky",
            "warning",
            `sometimes passes and sometimes fails, which was not seen without the change${causeOf(test)}`,
          ),
    ),
};
