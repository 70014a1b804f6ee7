// What is shown while tests run: one line that is redrawn on a terminal, and a line now and then in a log.
import type { CheckOptions } from "@counterfoil/check";
import { errorCode } from "@counterfoil/core";
import { needsReview } from "@counterfoil/receipts";
import { findingLine, followProgress, type ShownFinding, shownFindings } from "@counterfoil/report";
import { EXIT, type Outcome } from "../../frame/command.js";
import { printLines, showStatus } from "../../frame/output.js";

/** In seconds. Work that ends sooner than `quiet` prints only its result. */
const PACE = process.stderr.isTTY ? { tick: 0.5, quiet: 3, line: 0 } : { tick: 1, quiet: 30, line: 30 };
const MOST_FOUND = 20;

type Listeners = Pick<CheckOptions, "onStep" | "onProgress" | "onMutants" | "onFindings">;

/** Shows the progress of `work`. If that is interrupted, the outcome is what had been found by then. */
export async function withProgress(work: (listeners: Listeners) => Promise<Outcome>): Promise<Outcome> {
  let found: ShownFinding[] = [];
  let loggedAt = 0;
  const printed = new Set<string>();
  const progress = followProgress(() => show());
  function show() {
    const seconds = process.uptime();
    if (seconds > PACE.quiet) {
      const news = found
        .slice(0, MOST_FOUND)
        .map(findingLine)
        .filter((line) => !printed.has(line));
      for (const line of news) printed.add(line);
      printLines(
        "stderr",
        news.map((line) => `found ${line.trim()}`),
      );
    }
    if (process.stderr.isTTY) showStatus(progress.line());
    else if (seconds - loggedAt >= PACE.line) {
      loggedAt = seconds;
      printLines("stderr", [progress.line()]);
    }
  }
  const onFindings: Listeners["onFindings"] = (soFar) => {
    found = shownFindings(soFar).filter((finding) => finding.severity === "error" || needsReview(finding));
  };
  const timer = setInterval(show, PACE.tick * 1000).unref();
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
    clearInterval(timer);
    showStatus("");
  }
}
