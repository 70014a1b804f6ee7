import { constants } from "node:os";
import type { Writable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { type Launched, launch, launchProblem } from "./launch.js";
import type { LaunchOptions } from "./launch-options.js";
import { type Relay, relay } from "./output.js";
import { isOverCap, METER_MS } from "./sandbox/caps.js";
import type { Writes } from "./sandbox/sandbox.js";

const GRACE_MS = { interrupted: 10_000, timedOut: 2000, overran: 0, survivor: 2000 };
/** Lets a helper such as `tee` finish what the command handed it. */
const DRAIN_MS = 250;
/** How long a sandbox may take to end all that runs in it. */
const RELEASE_MS = 1000;
const MAX_CAUSE = 400;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

export interface ExecuteOptions extends LaunchOptions {
  timeoutMs?: number;
  /** Stops the command. If the reason is a signal's name, that signal is sent; otherwise TERM. */
  signal?: AbortSignal;
  /** How long it may clean up before KILL. Default: 10 seconds after `signal`, 2 after the deadline. */
  graceMs?: number;
  onStdout?: (chunk: Buffer) => void;
  onStderr?: (chunk: Buffer) => void;
  /** Streams that get the output live. A slow one slows the command rather than filling memory. */
  echo?: { stdout?: Writable; stderr?: Writable };
}

export interface Execution {
  /** Null if a signal ended it, or it never started. */
  exitCode: number | null;
  signal: string | null;
  timedOut: boolean;
  interrupted: boolean;
  /** Why it could not be started. */
  launchError?: string;
  /** True if that was the fault of its sandbox or tracer. */
  wrapperFailed?: boolean;
  /** How many processes outlived the command and had to be ended. */
  survivors: number;
  /** True if one could not be ended, or a process that we cannot find still holds the output open. */
  escaped: boolean;
  /** True if the tracer was ended before the command, so that events may be missing. */
  traceLost?: boolean;
  /** True if it was ended for going past a sandbox's cap on memory or processes. */
  overran?: boolean;
  /** Where an overlay put what it wrote. */
  writes?: Writes;
  seconds: number;
}

/** Runs a command to its end, then ends whatever it left running. A failing command is a result, not an exception. */
export async function execute(options: ExecuteOptions): Promise<Execution> {
  const idle = { exitCode: null, signal: null, timedOut: false, survivors: 0, escaped: false, seconds: 0 };
  if (options.signal?.aborted) return { ...idle, interrupted: true };
  const began = process.hrtime.bigint();
  const child = await launch(options);
  if ("launchError" in child) return { ...idle, interrupted: false, ...child };

  let firstWords = "";
  const onStderr = (chunk: Buffer) => {
    if (firstWords.length < MAX_CAUSE) firstWords += chunk.subarray(0, MAX_CAUSE);
    options.onStderr?.(chunk);
  };
  const relays = [
    child.stdout && relay(child.stdout, options.onStdout, options.echo?.stdout),
    child.stderr && relay(child.stderr, onStderr, options.echo?.stderr),
  ].filter((each) => each !== null);
  const { stop, ...exit } = await supervise(child, options);
  const seconds = Number((process.hrtime.bigint() - began) / 1_000_000n) / 1000;
  const { survivors, ended } = await (child.release ? endSandbox(child, relays) : endSurvivors(child, stop));
  const drained = await drain(relays);
  const unstarted = await child.finish();
  if (unstarted && !stop && exit.signal === null) {
    const failed = { ...idle, interrupted: false };
    if (unstarted.code) return { ...failed, launchError: launchProblem(unstarted, options.command[0] ?? "") };
    const [cause] = (unstarted.complaint ?? firstWords).split("\n");
    const launchError = `it could not be started confined or traced${cause && ` (${cause})`}`;
    return { ...failed, launchError, wrapperFailed: true };
  }
  const [timedOut, interrupted] = [stop?.cause === "timedOut", stop?.cause === "interrupted"];
  const facts = { ...(child.writes && { writes: child.writes }), ...(stop?.cause === "overran" && { overran: true }) };
  return { ...exit, timedOut, interrupted, survivors, escaped: !ended || !drained, seconds, ...facts };
}

interface Stop {
  cause: "timedOut" | "interrupted" | "overran";
  killAt: number;
}

async function supervise({ tree, exited, release }: Launched, { timeoutMs, signal, graceMs, sandbox }: ExecuteOptions) {
  let stop: Stop | undefined;
  let timer: NodeJS.Timeout | undefined;
  // A sandbox ends itself. Killed from outside, it would leave orphans, and could not end until the system reaped them.
  const kill = () => {
    release?.();
    timer = setTimeout(() => tree.signal("SIGKILL"), release ? RELEASE_MS : 0);
  };
  const beginStop = (cause: Stop["cause"], name: NodeJS.Signals) => {
    if (stop) return;
    const grace = name === "SIGKILL" ? 0 : (graceMs ?? GRACE_MS[cause]);
    stop = { cause, killAt: Date.now() + grace };
    clearTimeout(timer);
    if (release && grace === 0) return kill();
    tree.signal(name);
    timer = setTimeout(kill, grace);
  };
  const interrupt = () => beginStop("interrupted", isSignalName(signal?.reason) ? signal.reason : "SIGTERM");
  if (timeoutMs !== undefined) {
    timer = setTimeout(() => beginStop("timedOut", "SIGTERM"), Math.min(timeoutMs, LONGEST_TIMER_MS));
  }
  signal?.addEventListener("abort", interrupt);
  const isPastCap = () => isOverCap(tree.members()) && beginStop("overran", "SIGKILL");
  const meter = sandbox?.capped ? setInterval(isPastCap, METER_MS) : undefined;
  const exit = await exited;
  clearInterval(meter);
  signal?.removeEventListener("abort", interrupt);
  clearTimeout(timer);
  return { ...exit, stop };
}

function isSignalName(reason: unknown): reason is NodeJS.Signals {
  return typeof reason === "string" && Object.hasOwn(constants.signals, reason);
}

async function endSurvivors({ tree }: Launched, stop: Stop | undefined) {
  // After a stop they have had their signal, and get the rest of the time to clean up.
  if (await tree.endsWithin(stop ? stop.killAt - Date.now() : DRAIN_MS)) return { survivors: 0, ended: true };
  const survivors = tree.descendants();
  if (!stop) tree.signal("SIGTERM");
  return { survivors, ended: (await tree.endsWithin(stop ? 0 : GRACE_MS.survivor)) || (await tree.kill()) };
}

async function endSandbox({ tree, release }: Launched, relays: Relay[]) {
  const impatience = new AbortController();
  const written = Promise.all(relays.map(({ closed }) => closed));
  await Promise.race([written, sleep(DRAIN_MS, undefined, impatience).catch(() => {})]);
  impatience.abort();
  release?.();
  return { survivors: 0, ended: (await tree.endsWithin(DRAIN_MS)) || (await tree.kill()) };
}

/** Resolves to whether every writer has let go of the output. */
async function drain(relays: Relay[]): Promise<boolean> {
  for (const each of relays) each.hurry();
  let timer: NodeJS.Timeout | undefined;
  const drained = await new Promise<boolean>((resolve) => {
    // Timers run before reads, so after a stall the pipes get one more turn.
    timer = setTimeout(() => (timer = setTimeout(resolve, DRAIN_MS, false)), DRAIN_MS);
    void Promise.all(relays.map(({ closed }) => closed)).then(() => resolve(true));
  });
  clearTimeout(timer);
  for (const each of relays) each.stop();
  return drained;
}
