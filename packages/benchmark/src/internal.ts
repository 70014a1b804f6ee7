// For the other packages. Only what index.ts exports is promised to users.

export type { AttemptResult } from "./agents/run.js";
export * from "./index.js";
export type { AgentComparison, AgentScore } from "./score/leaderboard.js";
