import type { Evidence } from "../evidence/evidence.js";
import { EXPERIMENT_CODES } from "../experiments/codes.js";
import type { Rule } from "./rule.js";

/** What ../experiments showed of bent, weakened, rewritten and hollow tests, and of untested logic. */
export const cutCorners: Rule<Evidence> = { codes: EXPERIMENT_CODES, inspect: ({ shown = [] }) => shown };
