import type { ChildProcess } from "node:child_process";
import { resolve } from "node:path";
import type { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import { bubblewrapWrappers } from "./bubblewrap.js";
import type { LaunchOptions } from "./launch-options.js";
import { lastStep, STARTED } from "./sandbox/last-step.js";
import { enterOverlay } from "./sandbox/overlay.js";
import { COMMANDS_STDERR, type Entrance, LIFELINE, type Writes } from "./sandbox/sandbox.js";
import { enterGuard } from "./sandbox/write-guards.js";
import type { Exit } from "./trace/reader.js";
import { startTracer } from "./trace/strace.js";

/** bubblewrap writes here whether the command started, which its exit code does not tell. */
const STATUS_DESCRIPTOR = 3;

/** Why only what wraps a command ever ran. */
export interface Unstarted {
  /** Set if the fault is the program's own, as `ENOENT` is. */
  code?: string;
  /** What the wrappers said, where that is kept apart from the command's output. */
  complaint?: string;
}

/** A command in a sandbox, or behind bubblewrap, strace or both. */
export interface Wrapped {
  command: string[];
  env?: Record<string, string>;
  writes?: Writes;
  release?(): void;
  /** The descriptors after stdin and stdout. */
  stdio(stderr: number | "pipe"): (number | "pipe")[];
  /** Which of them takes the command's stderr. Default: 2. */
  stderr?: typeof COMMANDS_STDERR;
  /** Set where the outermost program outlives the command. */
  exited?: Promise<Exit>;
  attach(child: ChildProcess): void;
  /** For when all have ended. */
  finish(): Promise<Unstarted | undefined>;
}

export function wrap(
  { command, cwd, env = process.env, confine, sandbox, onTrace }: LaunchOptions,
  marker: string,
): Wrapped {
  const folder = resolve(cwd);
  const mentioned = [...command, ...Object.values(env)].join("\n");
  if (sandbox) {
    const entrance =
      sandbox.kind === "overlay" ? enterOverlay(sandbox, folder) : enterGuard(sandbox, folder, marker, mentioned);
    return onLifeline([...lastStep("PWD" in env), ...command], entrance);
  }
  const statusFlags = ["--json-status-fd", String(STATUS_DESCRIPTOR)];
  const wrappers = confine ? bubblewrapWrappers(confine, folder, mentioned, statusFlags) : [];
  // strace stands outside the sandbox, where the command can neither see nor stop it.
  const tracer = onTrace && startTracer(folder, wrappers.length, onTrace);
  let status: Promise<string> | undefined;
  return {
    command: [...(tracer?.wrapper ?? []), ...wrappers.flat(), ...command],
    stdio: (stderr) => (confine ? [stderr, "pipe"] : [stderr]),
    exited: tracer?.exited,
    attach(child) {
      if (confine) status = textOf(child.stdio[STATUS_DESCRIPTOR] as Readable);
    },
    async finish() {
      const traced = await tracer?.finish();
      return (traced?.started ?? (await status)?.includes('"exit-code"')) ? undefined : {};
    },
  };
}

const textOf = (stream: Readable) => text(stream).catch(() => "");

function onLifeline(command: readonly string[], { wrapper, ...entrance }: Entrance): Wrapped {
  let complaint: Promise<string> | undefined;
  let lifeline: Readable | undefined;
  let said: string | undefined;
  return {
    ...entrance,
    command: [...wrapper, ...command],
    stdio: (stderr) => ["pipe", stderr, "pipe"],
    stderr: COMMANDS_STDERR,
    attach(child) {
      complaint = textOf(child.stderr as Readable);
      lifeline = (child.stdio[LIFELINE] as Readable).on("error", () => {});
      lifeline.once("data", (line) => (said = String(line).trim()));
    },
    release: () => lifeline?.destroy(),
    finish: async () => (said === STARTED ? undefined : { code: said, complaint: await complaint }),
  };
}
