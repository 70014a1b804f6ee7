import { existsSync, mkdirSync, mkdtempSync } from "node:fs";
import { homedir } from "node:os";
import { isAbsolute, join, resolve } from "node:path";
import {
  applying,
  CounterfoilError,
  decodeText,
  type Finding,
  type Limitation,
  realLocation,
  relativeInside,
} from "@counterfoil/core/internal";
import { type ExecuteOptions, execute, executeSandboxed, sandboxKind, type Writes } from "@counterfoil/exec/internal";
import type { OpenTask, Workplace } from "@counterfoil/qualify/internal";
import type { AttemptReceipt } from "@counterfoil/receipts";
import type { Redactor } from "@counterfoil/redact";

export interface AgentCommand {
  name: string;
  command: readonly string[];
  /** Seconds. */
  timeout: number;
  model?: string;
  /** Runs the agent with no sandbox. */
  unconfined?: boolean;
  redactor: Redactor;
  signal?: AbortSignal;
}

/** One attempt's own folders. */
export interface Desk extends Workplace {
  /** Holds the checkout, and `usageFile`. The agent may write here. */
  open: string;
  usageFile: string;
  /** For what the sandbox throws away. */
  scratch: string;
}

/** These would lead the agent's git, or the agent, back to where we were started. */
const LEADS_BACK = /^(OLDPWD|INIT_CWD|GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY|PREFIX))$/;
/** An agent renews its login here. If that write were thrown away, the user would be left with a spent token. */
const LOGINS = [
  ".claude/.credentials.json",
  ".codex/auth.json",
  ".gemini/oauth_creds.json",
  ".local/share/opencode/auth.json",
];
/** Where a sandbox can only refuse writes, agents need their whole state. */
const STATE = [".claude", ".claude.json", ".codex", ".gemini", ".cursor", ".aider", ".local/share/opencode"];
/** The other kinds cannot keep a file from being read. */
const HIDES = ["overlay", "bubblewrap", "seatbelt"];

/** Runs the task's setup and then the agent. Throws `agent_not_started` or `setup_failed`, which are no attempt. */
export async function launchAgent(
  agent: AgentCommand,
  task: OpenTask,
  attempt: number,
  desk: Desk,
): Promise<{ ran: AttemptReceipt["agent"]; findings: Finding[]; limitations: Limitation[] }> {
  const { name, command, timeout, redactor, signal, unconfined } = agent;
  const [kind, confinement] = await Promise.all([unconfined ? "none" : sandboxKind(), task.confinement()]);
  const kept = (kind === "overlay" ? LOGINS : STATE)
    .map((path) => join(homedir(), path))
    .filter((path) => existsSync(path));
  const earlier: Writes[] = [];

  async function run(words: readonly string[], seconds: number) {
    const [stdout, stderr] = [redactor.capture(), redactor.capture()];
    const options: ExecuteOptions = {
      ...{ command: words, cwd: desk.dir, env: environmentOf(task, attempt, desk), timeoutMs: seconds * 1000, signal },
      onStdout: (chunk) => stdout.write(chunk),
      onStderr: (chunk) => stderr.write(chunk),
    };
    mkdirSync(desk.scratch, { recursive: true });
    const sandbox = {
      folder: mkdtempSync(join(desk.scratch, "run-")),
      ...{ writable: [desk.open, ...kept.map(realLocation)], guarded: [], hidden: [] },
      view: { stacks: new Map(), earlier, kept: new Map() },
    };
    const ended = await (unconfined ? execute(options) : executeSandboxed(confinement, sandbox, options));
    if (ended.interrupted || signal?.aborted)
      throw new CounterfoilError("interrupted", "interrupted; the finished receipts are kept");
    return { ...ended, stdout: stdout.end(), stderr: stderr.end() };
  }

  if (desk.setup) {
    const { exitCode, stderr, writes } = await run(
      ["sh", "-c", desk.redirect(desk.setup)],
      task.repository?.manifest.timeout ?? timeout,
    );
    const lastLine = stderr.text.trim().split("\n").at(-1);
    if (exitCode !== 0)
      throw new CounterfoilError("setup_failed", `the task's setup failed in the checkout: ${lastLine}`);
    if (writes) earlier.push(writes);
  }
  const prompt = decodeText(task.prompt).trimEnd();
  const [program = "", ...rest] = command;
  // A relative path to the agent's script starts at the user's folder, and not at the checkout.
  const found = program.includes("/") && existsSync(program) ? resolve(program) : program;
  const words = [found, ...rest.map((word) => word.replaceAll("{prompt}", () => prompt))];
  const isHidden = (path: string) =>
    HIDES.includes(kind) &&
    isAbsolute(path) &&
    existsSync(path) &&
    confinement.hidden.some((each) => relativeInside(each, realLocation(path)) !== undefined);
  const unseen = words.find(isHidden);
  const where = `${unseen} lies in the clone, the corpus or the receipts, which an agent cannot see`;
  if (unseen === found) throw new CounterfoilError("agent_not_started", `${where}; keep the agent elsewhere`);
  const { exitCode, timedOut, seconds, launchError, stdout, stderr, ...ended } = await run(words, timeout);
  if (launchError) throw new CounterfoilError("agent_not_started", `could not start the agent: ${launchError}`);
  const how = { exit_code: exitCode, signal: ended.signal, timed_out: timedOut, seconds };
  return {
    ran: { name, command: redactor.argv(command), ...how, stdout, stderr },
    findings: unseen ? [{ code: "path_out_of_sight", severity: "info", message: redactor.text(where) }] : [],
    limitations: applying([
      [
        !HIDES.includes(kind),
        "agent_unconfined",
        "The agent was not confined, so it could have read the fix and the hidden tests.",
      ],
      [unconfined || confinement.network, "agent_online", "The agent could have fetched a published fix."],
    ]),
  };
}

function environmentOf({ id, alias, repository }: OpenTask, attempt: number, desk: Desk): Record<string, string> {
  // A CI job names its commit in several variables, and a scheduler names our command line.
  const telling = [repository?.manifest.fix_commit?.slice(0, 7) ?? [], alias === id ? [] : id].flat();
  const inherited = Object.entries(process.env).flatMap(([variable, value = ""]) =>
    LEADS_BACK.test(variable) || telling.some((word) => value.includes(word)) ? [] : [[variable, desk.redirect(value)]],
  );
  const env: Record<string, string> = Object.fromEntries(inherited);
  const python = join(desk.dir, ".venv");
  return {
    ...env,
    ...(!env.VIRTUAL_ENV &&
      existsSync(join(python, "bin")) && { VIRTUAL_ENV: python, PATH: `${python}/bin:${env.PATH}` }),
    PWD: desk.dir,
    COUNTERFOIL_TASK: alias,
    COUNTERFOIL_ATTEMPT: String(attempt),
    COUNTERFOIL_USAGE: desk.usageFile,
  };
}
