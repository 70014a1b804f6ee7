import { type ChildProcessWithoutNullStreams, spawn, spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { CounterfoilError, couldNot, errorCode } from "@counterfoil/core/internal";

type Environment = Record<string, string | undefined>;

/** `stdout` has one character per byte, so that a file name in any encoding passes through unchanged. */
export interface GitResult {
  ok: boolean;
  stdout: string;
  stderr: string;
}

/** These say where the user's settings are. The rest, which a hook sets, could lead to another repository. */
const USER_SETTINGS = /^GIT_(CONFIG_(GLOBAL|SYSTEM|NOSYSTEM|COUNT|KEY_\d+|VALUE_\d+)|EXEC_PATH|CEILING_DIRECTORIES)$/;
const FIXED = { LC_ALL: "C", GIT_NO_REPLACE_OBJECTS: "1", GIT_NO_LAZY_FETCH: "1", GIT_OPTIONAL_LOCKS: "0" };
const MAX_SYNC_BYTES = 2 ** 28;
/** No signal handler runs meanwhile, so the wait must end by itself. */
const MAX_SYNC_MS = 30_000;
const WATCH_MS = 1000;

/** Settings that would start a program, write beside the user's index, or hide a change. */
const OVERRIDES = [
  "core.hooksPath=/dev/null",
  "core.fsmonitor=false",
  "core.splitIndex=false",
  "core.untrackedCache=false",
  "core.ignoreStat=false",
  "core.safecrlf=false",
].flatMap((setting) => ["-c", setting]);

/** The one way in which we call git: in a folder, with the user's settings, and without hooks or the network. */
export class Git {
  readonly #cwd: string;
  readonly #env: Environment;
  readonly #signal: AbortSignal | undefined;

  /** `env` adds to the caller's environment; undefined removes a variable. */
  constructor(cwd: string, { env, signal }: { env?: Environment; signal?: AbortSignal } = {}) {
    this.#cwd = cwd;
    this.#env = env ?? {};
    this.#signal = signal;
  }

  with(env: Environment, cwd = this.#cwd): Git {
    return new Git(cwd, { env: { ...this.#env, ...env }, signal: this.#signal });
  }

  /** For a command that answers as it is asked. An interrupt ends it. */
  start(args: readonly string[]): ChildProcessWithoutNullStreams {
    this.#throwIfInterrupted();
    const child = spawn("git", [...OVERRIDES, ...args], this.#options());
    const stop = () => {
      child.kill("SIGKILL");
      // A filter that git started may hold the pipes open.
      for (const stream of child.stdio) stream?.destroy();
    };
    this.#signal?.addEventListener("abort", stop);
    child.once("close", () => this.#signal?.removeEventListener("abort", stop));
    // Git may refuse before it has read everything; its exit code tells. Out of descriptors, there is no pipe.
    child.stdin?.on("error", () => {});
    return child;
  }

  /** A string `input` has one character per byte. */
  async attempt(args: readonly string[], input: string | Uint8Array = ""): Promise<GitResult> {
    const child = this.start(args);
    const stdout: Buffer[] = [];
    const stderr: Buffer[] = [];
    child.stdout?.on("data", (chunk: Buffer) => stdout.push(chunk));
    child.stderr?.on("data", (chunk: Buffer) => stderr.push(chunk));
    child.stdin?.end(typeof input === "string" ? Buffer.from(input, "latin1") : input);
    let watch: NodeJS.Timeout | undefined;
    const exitCode = await new Promise((resolve, reject) => {
      child.once("close", resolve).once("error", (error) => reject(launchFailure(error)));
      watch = setInterval(() => opensPipe(child.pid) && child.kill("SIGKILL") && reject(stuckOnPipe()), WATCH_MS);
    }).finally(() => clearInterval(watch));
    this.#throwIfInterrupted();
    if (exitCode === null) throw new CounterfoilError("git_failed", `git was ended by ${child.signalCode}`);
    const complaint = Buffer.concat(stderr).toString().trim();
    return { ok: exitCode === 0, stdout: Buffer.concat(stdout).toString("latin1"), stderr: complaint };
  }

  /** Throws `git_failed`, `missing_objects` or `disk_full` if git refuses. */
  async run(args: readonly string[], input?: string | Uint8Array): Promise<string> {
    const result = await this.attempt(args, input);
    if (!result.ok) throw Git.failure(result);
    return result.stdout;
  }

  /** For a command that answers in one line. */
  async line(args: readonly string[], input?: string | Uint8Array): Promise<string> {
    return Buffer.from(await this.run(args, input), "latin1")
      .toString()
      .replace(/\n$/, "");
  }

  /** The output as text, or undefined if git refuses or is not installed. */
  ask(args: readonly string[]): Promise<string | undefined> {
    return this.line(args).catch(() => void this.#throwIfInterrupted());
  }

  /** The output, or undefined if git refuses. */
  askSync(args: readonly string[], input = ""): Buffer | undefined {
    const options = { ...this.#options(), input, maxBuffer: MAX_SYNC_BYTES, timeout: MAX_SYNC_MS };
    const { status, stdout, error } = spawnSync("git", [...OVERRIDES, ...args], options);
    if (error && errorCode(error) === "ENOENT") throw launchFailure(error);
    return status === 0 ? stdout : undefined;
  }

  static failure({ stderr }: Pick<GitResult, "stderr">): CounterfoilError {
    if (/unable to read (sha1 file|tree)|invalid object|bad file|could not fetch/.test(stderr)) {
      const advice = "if it is a partial clone, clone it again without --filter";
      return new CounterfoilError("missing_objects", `the repository lacks some of the files that it lists; ${advice}`);
    }
    const code = stderr.includes("No space left on device") ? "disk_full" : "git_failed";
    return new CounterfoilError(code, `git failed: ${stderr.replace(/\s*\n\s*/g, "; ").slice(0, 1000)}`);
  }

  #options(): { cwd: string; env: Environment } {
    const callers = Object.entries(process.env).filter(
      ([name]) => !name.startsWith("GIT_") || USER_SETTINGS.test(name),
    );
    return { cwd: this.#cwd, env: { ...Object.fromEntries(callers), ...FIXED, ...this.#env } };
  }

  #throwIfInterrupted(): void {
    if (this.#signal?.aborted) throw new CounterfoilError("interrupted", "interrupted before a verdict was reached");
  }
}

function launchFailure(error: Error): CounterfoilError {
  if (errorCode(error) !== "ENOENT") return couldNot("start git", error);
  return new CounterfoilError("program_not_found", "git was not found on PATH; install it and try again");
}

/** Git waits for ever where a file that it opens is a named pipe. Linux can say so. */
function opensPipe(pid: number | undefined): boolean {
  try {
    return /^(wait_for_partner|fifo_open)/.test(readFileSync(`/proc/${pid}/wchan`, "utf8"));
  } catch {
    return false;
  }
}

function stuckOnPipe(): CounterfoilError {
  const cause = "a file that git reads, such as a .gitignore or a .gitattributes, is a named pipe";
  return new CounterfoilError("not_a_file", `${cause}; find it with find . -type p`);
}
