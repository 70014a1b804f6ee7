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
