import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { CounterfoilError, decodeText, realLocation, relativeInside } from "@counterfoil/core";
import { type Confinement, execute, Git } from "@counterfoil/exec";
import type { TaskFacts } from "@counterfoil/qualify";
import type { AttemptReceipt } from "@counterfoil/receipts";
import type { Redactor } from "@counterfoil/redact";

export interface AgentCommand {
  name: string;
  command: readonly string[];
  /** Seconds. */
  timeout: number;
  redactor: Redactor;
  confine?: Confinement;
  signal?: AbortSignal;
}

/** These would lead the agent's git, or the agent, back to where we were started. */
const LEADS_BACK = /^(OLDPWD|INIT_CWD|GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY|PREFIX))$/;

/** Runs the agent in a checkout. Throws `launch_failed` if it cannot be started, which does not count as an attempt. */
export async function launchAgent(
  agent: AgentCommand,
  task: TaskFacts,
  attempt: number,
  folder: string,
): Promise<AttemptReceipt["agent"]> {
  const { name, command, timeout, redactor, confine, signal } = agent;
  const prompt = decodeText(task.prompt).trimEnd();
  const [program = "", ...rest] = command;
  const inherited = Object.entries(process.env).filter(([variable]) => !LEADS_BACK.test(variable));
  const [stdout, stderr] = [redactor.capture(), redactor.capture()];
  const { exitCode, timedOut, seconds, launchError, interrupted, ...ended } = await execute({
    // A relative path to the agent's script starts at the user's folder, and not at the checkout.
    command: [
      program.includes("/") && existsSync(program) ? resolve(program) : program,
      ...rest.map((word) => word.replaceAll("{prompt}", () => prompt)),
    ],
    cwd: folder,
    env: {
      ...Object.fromEntries(inherited),
      PWD: folder,
      COUNTERFOIL_TASK: task.id,
      COUNTERFOIL_ATTEMPT: String(attempt),
    },
    confine: confine && { ...confine, writable: [...confine.writable, folder] },
    timeoutMs: timeout * 1000,
    signal,
    onStdout: (chunk) => stdout.write(chunk),
    onStderr: (chunk) => stderr.write(chunk),
  });
  if (interrupted || signal?.aborted)
    throw new CounterfoilError("interrupted", "interrupted; the finished receipts are kept");
  if (launchError) throw new CounterfoilError("agent_not_started", `could not start the agent: ${launchError}`);
  const output = { stdout: stdout.end(), stderr: stderr.end() };
  return {
    name,
    command: redactor.argv(command),
    exit_code: exitCode,
    signal: ended.signal,
    timed_out: timedOut,
    seconds,
    ...output,
  };
}

/** Every folder in which a clone keeps its history, or a checkout of a later commit. */
export async function foldersOfClone(clone: string): Promise<string[]> {
  if (!existsSync(clone)) return [];
  const git = new Git(clone);
  const own = await git.ask(["rev-parse", "--path-format=absolute", "--show-toplevel", "--git-common-dir"]);
  const others = `${await git.ask(["worktree", "list", "--porcelain"])}\n${await git.ask(["count-objects", "-v"])}`;
  const origin = (await git.ask(["config", "remote.origin.url"]))?.match(/^(?:file:\/\/)?(\/.+)/)?.[1];
  const listed = Array.from(others.matchAll(/^(?:worktree|alternate:) (.+)$/gm), ([, path = ""]) => path);
  return [...(own?.split("\n") ?? []), ...listed, ...(origin ? [origin] : [])];
}

/** `confine`, with these folders out of sight too. */
export function hiding(confine: Confinement, folders: readonly string[]): Confinement {
  const all = [...new Set([...confine.hidden, ...folders.filter((path) => existsSync(path)).map(realLocation)])];
  const hidden = all.filter(
    (path) => !all.some((outer) => outer !== path && relativeInside(outer, path) !== undefined),
  );
  return { ...confine, readOnly: [], hidden };
}
