import { printLines } from "./output.js";

/** Work that ends sooner than this shows no bar. */
const QUIET_MS = 700;

/** Draws a bar on a terminal while long work goes on, and takes it away at the end. In a pipe there is none. */
export async function progressBar(unit: string): Promise<((done: number, total: number) => void) | undefined> {
  if (!process.stderr.isTTY) return undefined;
  const { SingleBar } = (await import("cli-progress")).default;
  const bar = new SingleBar({ format: `{bar} {value}/{total} ${unit}`, clearOnComplete: true, linewrap: true });
  let began: number | undefined;
  return (done, total) => {
    began ??= Date.now();
    if (done >= total) {
      bar.stop();
      began = undefined;
    } else if (bar.isActive) bar.update(done);
    else if (Date.now() - began > QUIET_MS) bar.start(total, done);
  };
}

/** In a log, quick work prints no steps, and slow work must not look as if it hung. */
const QUIET_SECONDS = 45;
let pending: NodeJS.Timeout | undefined;

export function printStep(step: string): void {
  const print = () => printLines("stderr", [`${step}…`]);
  const wait = process.stderr.isTTY ? 0 : QUIET_SECONDS - process.uptime();
  clearTimeout(pending);
  if (wait > 0) pending = setTimeout(print, wait * 1000).unref();
  else print();
}
