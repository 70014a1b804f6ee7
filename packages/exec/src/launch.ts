import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, existsSync, statSync } from "node:fs";
import { resolve } from "node:path";
import type { Readable } from "node:stream";
import { errorCode } from "@counterfoil/core/internal";
import { copyOfInputFile } from "./input.js";
import type { LaunchOptions } from "./launch-options.js";
import { openPipes } from "./output.js";
import { ProcessTree } from "./process-tree.js";
import { findProgram } from "./programs.js";
import type { Writes } from "./sandbox/sandbox.js";
import type { Exit } from "./trace/reader.js";
import type { Unstarted } from "./wrap.js";

export interface Launched {
  tree: ProcessTree;
  stdout: Readable | null;
  stderr: Readable | null;
  exited: Promise<Exit & { traceLost?: true }>;
  writes?: Writes;
  /** Has a sandbox end all that still runs in it. */
  release?(): void;
  /** For when the tree has ended. */
  finish(): Promise<Unstarted | undefined>;
}

/** Starts the command, or says why it could not be started. */
export async function launch(options: LaunchOptions): Promise<Launched | { launchError: string }> {
  const { command, cwd, env = process.env, stdin = "ignore", tty } = options;
  const program = command[0] ?? "";
  const isWrapped = options.confine !== undefined || options.onTrace !== undefined;
  // A wrapper would report a missing program as an exit code, which the program might have given itself.
  if (isWrapped && !findProgram(program, { cwd, PATH: env.PATH })) {
    const isThere = program.includes("/") && existsSync(resolve(cwd, program));
    return { launchError: launchProblem({ code: isThere ? "EACCES" : "ENOENT" }, program, cwd) };
  }
  const input = tty ? "inherit" : stdin;
  const inputCopy = options.confine && input === "inherit" ? copyOfInputFile() : undefined;
  const marker = `COUNTERFOIL_TREE_${process.pid}_${process.hrtime.bigint()}`;
  const wrapped = isWrapped || options.sandbox ? (await import("./wrap.js")).wrap(options, marker) : undefined;
  const [outermost = "", ...args] = wrapped?.command ?? command;
  const pipes = tty || options.sockets ? undefined : openPipes(2);
  const outputs = tty ? [tty === "stderr" ? 2 : 1, 2] : pipes?.map(({ writeEnd }) => writeEnd);
  const [output = "pipe", errors = "pipe"] = outputs ?? [];
  let child: ChildProcess;
  try {
    child = spawn(outermost, args, {
      // An overlay may have a folder that the real disk lacks.
      cwd: wrapped?.writes ? "/" : cwd,
      env: {
        ...env,
        ...wrapped?.env,
        ...(options.markInPath ? { PATH: `${env.PATH}:/${marker}=1` } : { [marker]: "1" }),
      },
      // A session of its own keeps a terminal's Ctrl-C from reaching it twice, but would cost it the terminal.
      detached: !tty,
      stdio: [inputCopy ?? input, output, ...(wrapped?.stdio(errors) ?? [errors])],
    });
    if (child.pid === undefined) throw (await once(child, "error"))[0];
  } catch (error) {
    for (const { reader } of pipes ?? []) reader.destroy();
    await wrapped?.finish();
    return { launchError: launchProblem(error, program, cwd) };
  } finally {
    for (const { writeEnd } of pipes ?? []) closeSync(writeEnd);
    if (inputCopy !== undefined) closeSync(inputCopy);
  }
  wrapped?.attach(child);
  const tree = new ProcessTree(child.pid, marker, !tty);
  const gone = new Promise<Exit>((settle) =>
    child.once("exit", (exitCode, signal) => {
      tree.leaderExited();
      settle({ exitCode, signal });
    }),
  );
  let finished: Promise<Unstarted | undefined> | undefined;
  const finish = () => {
    finished ??= wrapped?.finish() ?? Promise.resolve(undefined);
    return finished;
  };
  // A tracer that has gone without a word of the command's end was killed.
  const lost = async () => ({ ...(await gone.finally(finish)), traceLost: true as const });
  const exited = wrapped?.exited ? Promise.race([wrapped.exited, lost()]) : gone;
  const stdout = pipes?.[0]?.reader ?? child.stdout;
  const stderr = pipes?.[1]?.reader ?? (child.stdio[wrapped?.stderr ?? 2] as Readable | null);
  return { tree, exited, finish, stdout, stderr, writes: wrapped?.writes, release: wrapped?.release };
}

export function launchProblem(error: unknown, program: string, cwd?: string): string {
  const code = errorCode(error);
  if (program === "") return "the program's name is empty";
  if (code === "EACCES") return `${program} may not be executed: permission denied`;
  if (code === "E2BIG") return "the arguments are too long for this system";
  if (code !== "ENOENT") return `${program}: ${code ?? String(error)}`;
  if (cwd !== undefined && !statSync(cwd, { throwIfNoEntry: false })) return "the working folder does not exist";
  const advice = /\s/.test(program) ? "; no shell reads the command, so for a whole line use sh -c" : "";
  return `${program}${program.includes("/") ? ", or its interpreter, was not found" : " was not found on PATH"}${advice}`;
}
