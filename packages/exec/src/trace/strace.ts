import { closeSync } from "node:fs";
import { createInterface } from "node:readline";
import { CounterfoilError } from "@counterfoil/core";
import { openPipes } from "../output.js";
import { requireHelper } from "../programs.js";
import { REPORTED_CALLS, type TraceEvent } from "./events.js";
import { type Exit, FOLLOWED_CALLS, TraceReader } from "./reader.js";

/** "?" lets a call be unknown on this architecture. */
const traced = () => [...REPORTED_CALLS, ...FOLLOWED_CALLS, "io_uring_setup"].map((name) => `?${name}`).join(",");

const options = () => [
  ...["-f", "--seccomp-bpf", "-q", "-y", "-xx", "-s", "0", "--pidns-translation", "--interruptible=never"],
  ...["-e", `trace=${traced()}`],
  // Work sent through io_uring makes no call that we could see. Programs do without it when it is absent.
  ...["-e", "inject=?io_uring_setup:error=ENOSYS"],
];

/** Throws `program_not_found` or `not_permitted` unless commands can be traced here. Returns the path of strace. */
export function requireTracing(): string {
  return requireHelper({
    program: "strace",
    flag: "--trace",
    debianPackage: "strace",
    trial: [...options(), "-o", "/dev/null", "/bin/sh", "-c", ""],
    remedy: "it takes strace 5.9 or later, and leave to use ptrace (in a container, --cap-add SYS_PTRACE)",
  });
}

export interface Tracer {
  /** Goes before the command. */
  wrapper: string[];
  /** When the command ends. strace itself stays until the last stray process has. */
  exited: Promise<Exit>;
  /** Reads the rest, once strace has gone. */
  finish(): Promise<{ started: boolean }>;
}

export function startTracer(cwd: string, wrappers: number, onEvent: (event: TraceEvent) => void): Tracer {
  const strace = requireTracing();
  const [pipe] = openPipes(1) ?? [];
  if (!pipe) throw new CounterfoilError("program_not_found", "--trace needs mkfifo, and a temporary folder for it");
  let onExit = (_: Exit) => {};
  const exited = new Promise<Exit>((resolve) => {
    onExit = resolve;
  });
  const reader = new TraceReader(cwd, wrappers, onEvent, onExit);
  const lines = createInterface({ input: pipe.reader }).on("line", (line) => reader.line(line));
  const closed = new Promise((resolve) => lines.once("close", resolve));
  return {
    // By this name strace opens the pipe for itself, so the command inherits no way to write to it.
    wrapper: [strace, ...options(), "-o", `/proc/${process.pid}/fd/${pipe.writeEnd}`, "--"],
    exited,
    async finish() {
      closeSync(pipe.writeEnd);
      const giveUp = setTimeout(() => lines.close(), 5000);
      await closed;
      clearTimeout(giveUp);
      pipe.reader.destroy();
      reader.end();
      return { started: reader.started };
    },
  };
}
