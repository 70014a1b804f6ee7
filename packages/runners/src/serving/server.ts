// The runner's side of protocol.ts.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { openReport, type ReportLine, readSelection } from "../reporting/writer.js";
import type { Selection } from "../runner.js";
import { ANSWERS, type Answer, type Request } from "./protocol.js";
import { theSwitch } from "./switch.js";

const { appendFileSync, openSync, read, readFileSync, unlinkSync, writeFileSync, writeSync } = fs;
const [startTimer, stopTimer] = [setTimeout, clearTimeout];

export interface Asked extends Request {
  /** Every request names one file. */
  file: string;
  selection: Selection;
}

export interface Turn {
  write(line: ReportLine): void;
  /** Settles when the time is up. */
  late: Promise<void>;
  finish(answer?: Answer): void;
}

export class Server {
  readonly #folder: string;
  readonly #runner: string;
  readonly #requests: number;
  readonly #answers: number;

  /** Undefined in an ordinary run. */
  static of(runner: string): Server | undefined {
    const { COUNTERFOIL_SERVE: serves, COUNTERFOIL_SWITCH: folder } = process.env;
    return serves === runner && folder ? new Server(folder, runner) : undefined;
  }

  private constructor(folder: string, runner: string) {
    this.#folder = folder;
    this.#runner = runner;
    this.#requests = openSync(`${folder}/requests`, "r+");
    this.#answers = openSync(`${folder}/answers`, "r+");
  }

  async next(): Promise<Asked> {
    await new Promise((resolve) => read(this.#requests, Buffer.alloc(1), 0, 1, null, resolve));
    return this.current() ?? this.next();
  }

  /** The request that waits for its answer, if one does. */
  current(): Asked | undefined {
    try {
      const selection = readSelection(this.#folder) ?? {};
      const request: Request = JSON.parse(readFileSync(`${this.#folder}/request.json`, "utf8"));
      return { ...request, selection, file: Object.keys(selection)[0] ?? "" };
    } catch {
      return undefined;
    }
  }

  /** Leaves the request for the next one who waits. */
  putBack(): void {
    writeSync(this.#requests, ".");
  }

  /** Turns the request's mutants on, here and in each process that starts from now on. */
  arm({ state, ms }: Request): void {
    writeFileSync(`${this.#folder}/state`, state);
    theSwitch()?.set(state, ms);
    writeSync(this.#answers, ANSWERS.begun);
  }

  begin(request: Request): Turn {
    this.arm(request);
    let [isLate, timer]: [boolean, NodeJS.Timeout?] = [false];
    const late = new Promise<void>((resolve) => {
      timer = startTimer(() => {
        isLate = true;
        resolve();
      }, request.ms);
    });
    const lines: ReportLine[] = [];
    const finish = (answer: Answer = "done") => {
      stopTimer(timer);
      const hasHung = isLate || theSwitch()?.isStuck();
      if (lines.length > 0) openReport(this.#folder, this.#runner)(...lines);
      // What is loaded next must load as it is, and be logged.
      writeFileSync(`${this.#folder}/state`, "");
      theSwitch()?.set("");
      unlinkSync(`${this.#folder}/request.json`);
      writeSync(this.#answers, ANSWERS[hasHung ? "hung" : answer]);
    };
    return { write: (line) => void lines.push(line), late, finish };
  }

  /** For tests that run in a process of their own: says which one begins. */
  mark(names: readonly string[]): void {
    appendFileSync(`${this.#folder}/hits`, `# ${performance.now()} ${JSON.stringify(names)}\n`);
  }
}

/** Runs a program for at most `ms`, and ends all that it has started. */
export function runWithin(
  [program = "", ...args]: readonly string[],
  ms: number,
  place: { cwd: string; env?: NodeJS.ProcessEnv },
) {
  const options = {
    ...place,
    detached: true,
    timeout: Math.ceil(ms),
    killSignal: "SIGKILL",
    maxBuffer: 2 ** 24,
  } as const;
  const { pid, stdout, stderr, status, error } = spawnSync(program, args, { ...options, encoding: "utf8" });
  try {
    if (pid) process.kill(-pid, "SIGKILL");
  } catch {
    // Nothing is left of it.
  }
  const answer: Answer = error ? "hung" : status === null ? "died" : "done";
  return { stdout: stdout ?? "", stderr: stderr ?? "", status, answer };
}
