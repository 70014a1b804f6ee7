export { type AgentRun, type AgentRunOptions, type AttemptResult, runAgent } from "./agents/run.js";
export type { SlurmOptions } from "./cluster/follow.js";
export { runShard } from "./cluster/shard.js";
export { hasSlurm, mineOnSlurm, qualifyOnSlurm, runAgentOnSlurm } from "./cluster/spread.js";
export { type Exported, type ExportOptions, exportTasks } from "./exchange/export.js";
export { type Imported, type ImportOptions, importTasks } from "./exchange/import.js";
export { gradePredictions, type PredictionOptions, type RunReport } from "./exchange/predictions.js";
export {
  type AgentComparison,
  type AgentScore,
  type Leaderboard,
  leaderboardOf,
  type ScoredReceipt,
} from "./score/leaderboard.js";
export { type Score, scoreReceipts } from "./score/score.js";
export type { LeaderboardPart, SplitOptions } from "./score/split.js";
