// What is shown while tests run: one line that is redrawn on a terminal, and a line now and then in a log.
import { followProgress } from "@counterfoil/report/internal";
import { printLines, showStatus } from "./output.js";

/** In seconds. Work that ends sooner than `quiet` prints only its result. */
const PACE = process.stderr.isTTY ? { tick: 0.5, quiet: 3, line: 0 } : { tick: 1, quiet: 30, line: 30 };

/** Shows what its `listeners` are told, until `stop`. `news` gives lines to print once the work has proved long. */
export function startProgress(news: () => string[] = () => []) {
  let loggedAt = 0;
  const progress = followProgress(show);
  function show() {
    const seconds = process.uptime();
    if (seconds > PACE.quiet) printLines("stderr", news());
    if (process.stderr.isTTY) showStatus(progress.line());
    else if (seconds - loggedAt >= PACE.line) {
      loggedAt = seconds;
      printLines("stderr", [progress.line()]);
    }
  }
  const timer = setInterval(show, PACE.tick * 1000).unref();
  function stop() {
    clearInterval(timer);
    showStatus("");
  }
  return { ...progress, stop };
}
