import type { ChildProcess } from "node:child_process";
import { resolve } from "node:path";
import type { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import { bubblewrapWrappers, STATUS_DESCRIPTOR } from "./bubblewrap.js";
import type { LaunchOptions } from "./launch-options.js";
import { enterOverlay } from "./sandbox/overlay.js";
import { type Entrance, LIFELINE, type Writes } from "./sandbox/sandbox.js";
import { enterGuard } from "./sandbox/write-guards.js";
import type { Exit } from "./trace/reader.js";
import { startTracer } from "./trace/strace.js";

/** A command in a sandbox, or behind bubblewrap, strace or both. */
export interface Wrapped {
  command: string[];
  env?: Record<string, string>;
  writes?: Writes;
  release?(): void;
  /** Descriptors after the first three. */
  extraStdio: "pipe"[];
  /** Set where the outermost program outlives the command. */
  exited?: Promise<Exit>;
  attach(child: ChildProcess): void;
  /** Once all have ended: whether the command itself ever started. */
  finish(): Promise<boolean>;
}

export function wrap(
  { command, cwd, env = process.env, confine, sandbox, onTrace }: LaunchOptions,
  marker: string,
): Wrapped {
  const folder = resolve(cwd);
  const mentioned = [...command, ...Object.values(env)].join("\n");
  if (sandbox?.kind === "overlay") return onLifeline(command, enterOverlay(sandbox, folder, "PWD" in env));
  if (sandbox)
    return onLifeline(command, enterGuard(sandbox, folder, marker, mentioned), sandbox.kind === "bubblewrap");
  const wrappers = confine ? bubblewrapWrappers(confine, folder, mentioned) : [];
  // strace stands outside the sandbox, where the command can neither see nor stop it.
  const tracer = onTrace && startTracer(folder, wrappers.length, onTrace);
  let status: Promise<boolean> | undefined;
  return {
    command: [...(tracer?.wrapper ?? []), ...wrappers.flat(), ...command],
    extraStdio: confine ? ["pipe"] : [],
    exited: tracer?.exited,
    attach(child) {
      if (confine) status = startedInBubblewrap(child);
    },
    async finish() {
      const traced = await tracer?.finish();
      return traced?.started ?? (await status) ?? false;
    },
  };
}

const startedInBubblewrap = (child: ChildProcess) =>
  text(child.stdio[STATUS_DESCRIPTOR] as Readable).then(
    (status) => status.includes('"exit-code"'),
    () => false,
  );

function onLifeline(command: readonly string[], { wrapper, ...entrance }: Entrance, isBubblewrap = false): Wrapped {
  let status: Promise<boolean> | undefined;
  let lifeline: Readable | undefined;
  let hasStarted = false;
  return {
    ...entrance,
    command: [...wrapper, ...command],
    extraStdio: ["pipe", "pipe"],
    attach(child) {
      status = startedInBubblewrap(child);
      lifeline = (child.stdio[LIFELINE] as Readable).on("error", () => {}).on("data", () => (hasStarted = true));
    },
    release: () => lifeline?.destroy(),
    finish: async () => (isBubblewrap ? (await status) === true : hasStarted),
  };
}
