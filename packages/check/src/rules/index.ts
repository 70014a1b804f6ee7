import type { ChangeEvidence, Evidence } from "../evidence/evidence.js";
import { cutCorners } from "./cut-corners.js";
import { flaky } from "./flaky.js";
import { lostProof } from "./lost-proof.js";
import { originalTests } from "./original-tests.js";
import { reading } from "./reading.js";
import { regressions } from "./regressions.js";
import { renamed } from "./renamed.js";
import { reports } from "./reports.js";
import { requiredFix } from "./required-fix.js";
import type { Rule } from "./rule.js";
import { runnerConfig } from "./runner-config.js";
import { standIns } from "./stand-ins.js";
import { undecided, unread } from "./undecided/index.js";

/** These need no test command. */
export const CHANGE_RULES: Rule<ChangeEvidence>[] = [reading, unread];

export const TEST_RULES: Rule<Evidence>[] = [
  regressions,
  requiredFix,
  cutCorners,
  originalTests,
  runnerConfig,
  flaky,
  reports,
  standIns,
  undecided,
  renamed,
  lostProof,
];
