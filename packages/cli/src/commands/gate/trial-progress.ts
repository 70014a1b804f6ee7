// The progress of a check, with its findings as they come.
import type { CheckOptions } from "@counterfoil/check";
import { errorCode } from "@counterfoil/core/internal";
import { needsAttention } from "@counterfoil/receipts/internal";
import { findingLine, type ShownFinding, shownFindings } from "@counterfoil/report/internal";
import { EXIT, type Outcome } from "../../frame/command.js";
import { startProgress } from "../../frame/live-progress.js";

const MOST_FOUND = 20;

type Listeners = Pick<CheckOptions, "onStep" | "onProgress" | "onMutants" | "onFindings">;

/** Shows the progress of `work`. If that is interrupted, the outcome is what had been found by then. */
export async function withProgress(work: (listeners: Listeners) => Promise<Outcome>): Promise<Outcome> {
  let found: ShownFinding[] = [];
  const printed = new Set<string>();
  const progress = startProgress(() => {
    const news = found
      .slice(0, MOST_FOUND)
      .map(findingLine)
      .filter((line) => !printed.has(line));
    for (const line of news) printed.add(line);
    return news.map((line) => `found ${line.trim()}`);
  });
  const onFindings: Listeners["onFindings"] = (soFar) => {
    found = shownFindings(soFar).filter(needsAttention);
  };
  try {
    return await work({ ...progress.listeners, onFindings });
  } catch (error) {
    if (errorCode(error) !== "interrupted") throw error;
    const message = `stopped while ${progress.line()}, so there is no verdict`;
    const soFar = found.length > 0 ? `${found.length} finding(s) so far` : "nothing was found so far";
    return {
      exit: EXIT.noVerdict,
      json: { ok: false, code: "interrupted", message, findings: found },
      stdout: [`[INTERRUPTED] ${message}; ${soFar}`, ...found.map(findingLine)],
    };
  } finally {
    progress.stop();
  }
}
