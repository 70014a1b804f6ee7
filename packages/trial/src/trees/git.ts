import { spawn } from "node:child_process";
import { CounterfoilError, couldNot, errorCode } from "@counterfoil/core";

export type Environment = Record<string, string | undefined>;

/** `stdout` has one character per byte, so that a file name in any encoding passes through unchanged. */
export interface GitResult {
  ok: boolean;
  stdout: string;
  stderr: string;
}

export const toBytes = (text: string): string => Buffer.from(text).toString("latin1");
export const fromBytes = (bytes: string): string => Buffer.from(bytes, "latin1").toString();
export const nulSeparated = (output: string): string[] => output.split("\0").slice(0, -1);
export const nulTerminated = (records: readonly string[]): string => records.map((each) => `${each}\0`).join("");

/** A hook sets these to point at the user's repository and index. `keep` spares those that it matches. */
export function withoutGitVariables(env: Environment, keep?: RegExp): Environment {
  return Object.fromEntries(Object.entries(env).filter(([name]) => !name.startsWith("GIT_") || keep?.test(name)));
}

/** Settings that would start a program, write beside the user's index, or hide a change. */
const OVERRIDES = [
  "core.hooksPath=/dev/null",
  "core.fsmonitor=false",
  "core.splitIndex=false",
  "core.untrackedCache=false",
  "core.ignoreStat=false",
  "core.safecrlf=false",
  "core.attributesFile=/dev/null",
].flatMap((setting) => ["-c", setting]);

export class Git {
  readonly #cwd: string;
  readonly #env: Environment;
  readonly #signal: AbortSignal | undefined;

  constructor(cwd: string, env: Environment, signal: AbortSignal | undefined) {
    this.#cwd = cwd;
    this.#env = { ...env, LC_ALL: "C", GIT_NO_REPLACE_OBJECTS: "1", GIT_ATTR_NOSYSTEM: "1", GIT_NO_LAZY_FETCH: "1" };
    this.#signal = signal;
  }

  with(env: Environment, cwd = this.#cwd): Git {
    return new Git(cwd, { ...this.#env, ...env }, this.#signal);
  }

  async attempt(args: readonly string[], input: string | Uint8Array = ""): Promise<GitResult> {
    throwIfInterrupted(this.#signal);
    const child = spawn("git", [...OVERRIDES, ...args], { cwd: this.#cwd, env: this.#env });
    const stdout: Buffer[] = [];
    const stderr: Buffer[] = [];
    child.stdout.on("data", (chunk: Buffer) => stdout.push(chunk));
    child.stderr.on("data", (chunk: Buffer) => stderr.push(chunk));
    // Git may refuse before it has read everything; its exit code tells.
    child.stdin.on("error", () => {}).end(typeof input === "string" ? Buffer.from(input, "latin1") : input);
    const exitCode = await new Promise((resolve, reject) => {
      child.once("close", resolve).once("error", (error) => reject(launchFailure(error)));
    });
    throwIfInterrupted(this.#signal);
    if (exitCode === null) throw new CounterfoilError("git_failed", `git was ended by ${child.signalCode}`);
    const complaint = Buffer.concat(stderr).toString().trim();
    return { ok: exitCode === 0, stdout: Buffer.concat(stdout).toString("latin1"), stderr: complaint };
  }

  async run(args: readonly string[], input?: string | Uint8Array): Promise<string> {
    const result = await this.attempt(args, input);
    if (!result.ok) throw gitFailure(result);
    return result.stdout;
  }

  /** For a command that answers in one line. */
  async line(args: readonly string[], input?: string | Uint8Array): Promise<string> {
    return fromBytes(await this.run(args, input)).replace(/\n$/, "");
  }
}

export function gitFailure({ stderr }: GitResult): CounterfoilError {
  if (/unable to read (sha1 file|tree)|invalid object|bad file|could not fetch/.test(stderr)) {
    const advice = "if it is a partial clone, clone it again without --filter";
    return new CounterfoilError("missing_objects", `the repository lacks some of the files that it lists; ${advice}`);
  }
  const code = stderr.includes("No space left on device") ? "disk_full" : "git_failed";
  return new CounterfoilError(code, `git failed: ${stderr.replace(/\s*\n\s*/g, "; ").slice(0, 1000)}`);
}

function launchFailure(error: Error): CounterfoilError {
  if (errorCode(error) !== "ENOENT") return couldNot("start git", error);
  return new CounterfoilError("program_not_found", "git was not found on PATH; install it and try again");
}

export function throwIfInterrupted(signal: AbortSignal | undefined): void {
  if (signal?.aborted) throw new CounterfoilError("interrupted", "interrupted before a verdict was reached");
}
