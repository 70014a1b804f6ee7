import type { ChildProcess } from "node:child_process";
import { resolve } from "node:path";
import type { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import type { LaunchOptions } from "./launch.js";
import { STATUS_DESCRIPTOR, sandboxWrappers } from "./sandbox.js";
import type { Exit } from "./trace/reader.js";
import { startTracer } from "./trace/strace.js";

/** A command behind bubblewrap, strace or both. */
export interface Wrapped {
  command: string[];
  /** Descriptors after the first three. */
  extraStdio: "pipe"[];
  /** Set where the outermost program outlives the command. */
  exited?: Promise<Exit>;
  attach(child: ChildProcess): void;
  /** Once all have ended: whether the command itself ever started. */
  finish(): Promise<boolean>;
}

export function wrap({ command, cwd, env = process.env, confine, onTrace }: LaunchOptions): Wrapped {
  const folder = resolve(cwd);
  const sandbox = confine ? sandboxWrappers(confine, folder, [...command, ...Object.values(env)].join("\n")) : [];
  // strace stands outside the sandbox, where the command can neither see nor stop it.
  const tracer = onTrace && startTracer(folder, sandbox.length, onTrace);
  let status: Promise<string> | undefined;
  return {
    command: [...(tracer?.wrapper ?? []), ...sandbox.flat(), ...command],
    extraStdio: confine ? ["pipe"] : [],
    exited: tracer?.exited,
    attach(child) {
      if (confine) status = text(child.stdio[STATUS_DESCRIPTOR] as Readable).catch(() => "");
    },
    async finish() {
      const traced = await tracer?.finish();
      return traced?.started ?? (await status)?.includes('"exit-code"') ?? false;
    },
  };
}
