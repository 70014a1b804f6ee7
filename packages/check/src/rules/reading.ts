import type { ChangeEvidence } from "../evidence/evidence.js";
import { READING_CODES } from "../reading/index.js";
import type { Rule } from "./rule.js";

/** The rules themselves are in ../reading. They are applied early, since an experiment may add its proof. */
export const reading: Rule<ChangeEvidence> = { codes: READING_CODES, inspect: ({ reading }) => reading.findings };
