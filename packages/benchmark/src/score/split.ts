import { groupBy, UsageError } from "@counterfoil/core/internal";
import { type Leaderboard, leaderboardOf, type ScoredReceipt } from "./leaderboard.js";

export interface SplitOptions {
  /** Scores the tasks of each repository apart, or those whose fixes are of one year or month. */
  by?: "repository" | "year" | "month";
  /** A day, as YYYY-MM-DD. Scores the tasks that were fixed before it apart from the later ones. */
  cutoff?: string;
}

export interface LeaderboardPart extends Leaderboard {
  name: string;
}

/** A leaderboard for each part of the tasks. None if no split is asked for. */
export function splitLeaderboard(receipts: readonly ScoredReceipt[], { by, cutoff }: SplitOptions): LeaderboardPart[] {
  if (cutoff !== undefined && new Date(cutoff).toJSON()?.slice(0, 10) !== cutoff)
    throw new UsageError("usage", `a cutoff is a day such as 2025-06-30, not "${cutoff}"`);
  if (by === undefined && cutoff === undefined) return [];
  const attempts = receipts.filter((each) => each.schema_version === "counterfoil.attempt.v1");
  // A receipt of an earlier release has no origin, and takes that of another attempt at its task.
  const origins = new Map(
    attempts.flatMap(({ task_id, extensions }) => (extensions?.origin ? [[task_id, extensions.origin]] : [])),
  );
  const nameOf = ({ task_id }: ScoredReceipt) => {
    const { repository = "unknown repository", date } = origins.get(task_id) ?? {};
    const period = by === "year" || by === "month" ? date?.slice(0, by === "year" ? 4 : 7) : "";
    const side = cutoff === undefined ? "" : date && `${date < cutoff ? "before" : "from"} ${cutoff}`;
    const words = [by === "repository" ? repository : "", period, side].map((word) => word ?? "unknown date");
    return [...new Set(words)].filter(Boolean).join(", ");
  };
  return [...groupBy(receipts, nameOf)]
    .map(([name, own]) => ({ name, ...leaderboardOf(own) }))
    .filter(({ agents }) => agents.length > 0)
    .sort((a, b) => (a.name < b.name ? -1 : 1));
}
