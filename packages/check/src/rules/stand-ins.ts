import type { Evidence } from "../evidence/evidence.js";
import type { Rule } from "./rule.js";

const MAX_NAMED = 10;

export const standIns: Rule<Evidence> = {
  codes: {
    change_not_run: {
      meaning:
        "The tests ran an earlier build or an installed copy in place of a changed file, so they say nothing of it.",
      remedy:
        "Have the check build the project, as with --setup 'npm run build', or install it in editable form, as with pip install -e .",
    },
  },
  inspect: ({ standIns = [] }) =>
    standIns.slice(0, MAX_NAMED).map(({ path, copy }) => ({
      code: "change_not_run",
      severity: "warning",
      path,
      message: `the tests did not run ${path}, and nothing built ${copy} from it; name the build with --setup`,
    })),
};
