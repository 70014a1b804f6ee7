import { type Call, errorOf, eventsOf, pathsOf, type TraceEvent, unhex } from "./events.js";

export const FOLLOWED_CALLS = ["clone", "clone3", "fork", "vfork", "chdir", "fchdir"];

export interface Exit {
  exitCode: number | null;
  signal: string | null;
}

/** Turns strace's lines into events. It follows each process's working folder, which older calls do not name. */
export class TraceReader {
  /** Whether the command itself, past the programs that lead to it, has started. */
  started = false;
  readonly #onEvent: (event: TraceEvent) => void;
  readonly #onExit: (exit: Exit) => void;
  /** Threads share one of these. */
  readonly #folders = new Map<string, { cwd: string }>();
  readonly #unfinished = new Map<string, string>();
  /** A child's first lines can come before the line in which its parent learns its id. */
  readonly #orphans = new Map<string, string[]>();
  readonly #firstCwd: string;
  #firstPid: string | undefined;
  #wrappersLeft: number;

  constructor(cwd: string, wrappers: number, onEvent: (event: TraceEvent) => void, onExit: (exit: Exit) => void) {
    this.#firstCwd = cwd;
    this.#wrappersLeft = wrappers;
    this.#onEvent = onEvent;
    this.#onExit = onExit;
  }

  line(line: string): void {
    const [, pid, text] = /^(\d+) +(.*)/.exec(line) ?? [];
    if (pid === undefined || text === undefined) return;
    if (this.#firstPid === undefined) this.#folders.set(pid, { cwd: this.#firstCwd });
    this.#firstPid ??= pid;
    const folder = this.#folders.get(pid);
    if (folder) this.#read(pid, folder, text);
    else if (!this.#orphans.get(pid)?.push(line)) this.#orphans.set(pid, [line]);
  }

  /** Reads what still waits for a parent, which was killed before it could name its child. */
  end(): void {
    for (const pid of this.#orphans.keys()) this.#adopt(pid, { cwd: this.#firstCwd });
  }

  #read(pid: string, folder: { cwd: string }, text: string): void {
    const [, code, signal] = /^\+\+\+ (?:exited with (\d+)|killed by (\w+))/.exec(text) ?? [];
    if (code !== undefined || signal !== undefined) {
      this.#folders.delete(pid);
      if (pid === this.#firstPid) this.#onExit({ exitCode: signal ? null : Number(code), signal: signal ?? null });
      return;
    }
    const pause = / <(?:unfinished|pid changed to (\d+)) \.\.\.>$/.exec(text);
    if (pause) {
      this.#unfinished.set(pause[1] ?? pid, text.slice(0, pause.index));
      return;
    }
    const whole = text.replace(/^<\.\.\. \w+ resumed>/, () => this.#unfinished.get(pid) ?? "");
    this.#unfinished.delete(pid);
    const [, name, args, result] = /^(\w+)\((.*)\) += (.*)/.exec(whole) ?? [];
    if (name && args !== undefined && result) this.#call({ name, args, result }, folder);
  }

  #call(call: Call, folder: { cwd: string }): void {
    const { name, args, result } = call;
    const stated = name === "openat" ? undefined : /AT_FDCWD<(.*?)>/.exec(args)?.[1];
    if (stated) folder.cwd = unhex(stated);
    if (name.endsWith("chdir")) {
      if (!errorOf(call)) folder.cwd = pathsOf(args, folder.cwd)[0] ?? folder.cwd;
    } else if (FOLLOWED_CALLS.includes(name)) {
      // Inside a PID namespace, the id that heads the child's lines follows in a comment.
      const child = /^(?:\d+ \/\* )?(\d+)/.exec(result)?.[1];
      if (child) this.#adopt(child, args.includes("CLONE_FS") ? folder : { ...folder });
    } else {
      for (const event of eventsOf(call, folder.cwd)) {
        if (!this.started && event.kind === "program") this.started = this.#wrappersLeft-- === 0;
        if (this.started) this.#onEvent(event);
      }
    }
  }

  #adopt(pid: string, folder: { cwd: string }): void {
    const waiting = this.#orphans.get(pid) ?? [];
    this.#orphans.delete(pid);
    this.#folders.set(pid, folder);
    for (const line of waiting) this.line(line);
  }
}
