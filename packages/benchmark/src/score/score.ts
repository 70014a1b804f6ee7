import { CounterfoilError, type Finding } from "@counterfoil/core";
import { type VerifiedReceipt, type VerifyOptions, verifyReceipts } from "@counterfoil/receipts/internal";
import { type Leaderboard, leaderboardOf, type ScoredReceipt } from "./leaderboard.js";
import { type LeaderboardPart, type SplitOptions, splitLeaderboard } from "./split.js";

export interface Score extends Leaderboard {
  /** Whether the whole record verifies. If not, a failed attempt may be among what was lost. */
  ok: boolean;
  /** The files of the receipts that do not verify, and so do not count. */
  rejected: string[];
  findings: Finding[];
  /** Empty unless a split was asked for. */
  parts: LeaderboardPart[];
}

type Trust = Pick<VerifyOptions, "keys" | "heads">;

const NO_OUTPUT = { text: "", bytes: 0, truncated: false };

/** Verifies the receipts at `paths`, and scores the agents on those that hold. Throws `no_attempts` if there is none to score. */
export async function scoreReceipts(
  paths: readonly string[],
  { by, cutoff, ...trust }: Trust & SplitOptions = {},
): Promise<Score> {
  const { documents, rejected, record } = await readVerified(paths, trust);
  const receipts = documents.map(({ document }) => document);
  const [board, parts] = [leaderboardOf(receipts), splitLeaderboard(receipts, { by, cutoff })];
  if (board.agents.length === 0 && (record.ok || record.receipts.length === 0))
    throw new CounterfoilError(
      "no_attempts",
      `${paths.join(", ")} holds no receipt of an attempt; task run writes them`,
    );
  return { ok: record.ok, ...board, parts, rejected, findings: record.findings };
}

/** The attempts and qualifications that verify, without the output that would fill the memory. */
export async function readVerified(paths: readonly string[], trust: Trust = {}) {
  const read = new Map<VerifiedReceipt, ScoredReceipt>();
  const record = await verifyReceipts(paths, {
    ...trust,
    onReceipt(receipt, document) {
      if (receipt.kind === "attempt.v1" || receipt.kind === "qualification.v1")
        read.set(receipt, lean(document as ScoredReceipt));
    },
  });
  const holds = ({ shape, integrity, signer }: VerifiedReceipt) => ![shape, integrity, signer].includes("fail");
  return {
    record,
    documents: [...read].filter(([receipt]) => holds(receipt)).map(([{ path }, document]) => ({ path, document })),
    rejected: record.receipts.filter((receipt) => !holds(receipt)).map(({ path }) => path),
  };
}

function lean(receipt: ScoredReceipt): ScoredReceipt {
  if ("agent" in receipt)
    return { ...receipt, results: [], agent: { ...receipt.agent, stdout: NO_OUTPUT, stderr: NO_OUTPUT } };
  const { baseline, known_good } = receipt;
  return { ...receipt, baseline: { ...baseline, attempts: [] }, known_good: { ...known_good, attempts: [] } };
}
