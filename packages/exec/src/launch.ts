import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, statSync } from "node:fs";
import type { Readable } from "node:stream";
import { errorCode } from "@counterfoil/core";
import { openPipes } from "./output.js";
import { ProcessTree } from "./process-tree.js";

export interface LaunchOptions {
  /** The program and its arguments. No shell reads them. */
  command: readonly string[];
  cwd: string;
  /** Default: `process.env`. One variable is added, by which the command's descendants are recognised. */
  env?: Record<string, string | undefined>;
  /** Default: `ignore`. */
  stdin?: "inherit" | "ignore";
  /** Hands over our own stdin and terminal. Nothing is captured; with `stderr`, its stdout goes to our stderr. */
  tty?: boolean | "stderr";
}

export interface Launched {
  tree: ProcessTree;
  stdout: Readable | null;
  stderr: Readable | null;
  exited: Promise<{ exitCode: number | null; signal: NodeJS.Signals | null }>;
}

/** Starts the command, or says why it could not be started. */
export async function launch(options: LaunchOptions): Promise<Launched | { launchError: string }> {
  const { command, cwd, env = process.env, stdin = "ignore", tty } = options;
  const [program = "", ...args] = command;
  const marker = `COUNTERFOIL_TREE_${process.pid}_${process.hrtime.bigint()}`;
  const pipes = tty ? undefined : openPipes();
  const outputs = tty ? [tty === "stderr" ? 2 : 1, 2] : pipes?.map(({ writeEnd }) => writeEnd);
  let child: ChildProcess;
  try {
    child = spawn(program, args, {
      cwd,
      env: { ...env, [marker]: "1" },
      // A session of its own keeps a terminal's Ctrl-C from reaching it twice, but would cost it the terminal.
      detached: !tty,
      stdio: [tty ? "inherit" : stdin, ...(outputs ?? (["pipe", "pipe"] as const))],
    });
    if (child.pid === undefined) throw (await once(child, "error"))[0];
  } catch (error) {
    for (const { reader } of pipes ?? []) reader.destroy();
    return { launchError: launchProblem(error, program, cwd) };
  } finally {
    for (const { writeEnd } of pipes ?? []) closeSync(writeEnd);
  }
  const tree = new ProcessTree(child.pid, marker, !tty);
  const exited: Launched["exited"] = new Promise((resolve) =>
    child.once("exit", (exitCode, signal) => {
      tree.leaderExited();
      resolve({ exitCode, signal });
    }),
  );
  return { tree, exited, stdout: pipes?.[0]?.reader ?? child.stdout, stderr: pipes?.[1]?.reader ?? child.stderr };
}

function launchProblem(error: unknown, program: string, cwd: string): string {
  const code = errorCode(error);
  if (program === "") return "the program's name is empty";
  if (code === "EACCES") return `${program} may not be executed: permission denied`;
  if (code === "E2BIG") return "the arguments are too long for this system";
  if (code !== "ENOENT") return `${program}: ${code ?? String(error)}`;
  if (!statSync(cwd, { throwIfNoEntry: false })) return "the working folder does not exist";
  const advice = /\s/.test(program) ? "; no shell reads the command, so for a whole line use sh -c" : "";
  return `${program}${program.includes("/") ? ", or its interpreter, was not found" : " was not found on PATH"}${advice}`;
}
