import type { Confinement } from "./confinement.js";
import type { Sandbox } from "./sandbox/sandbox.js";
import type { TraceEvent } from "./trace/events.js";

export interface LaunchOptions {
  /** The program and its arguments. No shell reads them. */
  command: readonly string[];
  cwd: string;
  /** Default: `process.env`. One variable is added, by which the command's descendants are recognised. */
  env?: Record<string, string | undefined>;
  /** Carries that mark as a last, absent folder of `PATH` instead, for a command that may have no other variable. */
  markInPath?: boolean;
  /** Captures through sockets, which spares a process, for a command that never opens `/dev/stdout` by name. */
  sockets?: boolean;
  /** Default: `ignore`. */
  stdin?: "inherit" | "ignore";
  /** Hands over our own stdin and terminal. Nothing is captured; with `stderr`, its stdout goes to our stderr. */
  tty?: boolean | "stderr";
  /** From `prepareConfinement`, with the command's own folder added to `writable`. */
  confine?: Confinement;
  /** In place of `confine`: the best protection that this machine has. */
  sandbox?: Sandbox;
  /** Traces the command and all that it starts. Needs strace. */
  onTrace?: (event: TraceEvent) => void;
}
