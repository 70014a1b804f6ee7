import type { Evidence } from "../evidence/evidence.js";
import { about, type Rule } from "./rule.js";

export const renamed: Rule<Evidence> = {
  codes: {
    test_renamed: { meaning: "A test was renamed, moved or regrouped, and its body is the same.", remedy: "" },
  },
  inspect: ({ renames }) => renames.map(({ from, to }) => about(to, "test_renamed", "info", `was ${from.id}`)),
};
