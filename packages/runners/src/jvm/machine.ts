// A JVM that runs tests on request. CounterfoilTests.java is its other end.
import { type ChildProcessByStdio, spawn } from "node:child_process";
import { createInterface, type Interface } from "node:readline";
import type { Readable, Writable } from "node:stream";
import type { Outcome, ReportedTest } from "../results.js";
import type { Answer } from "../serving/protocol.js";
import { classOf } from "./compile.js";

export class Machine {
  readonly #child: ChildProcessByStdio<Writable, Readable, null>;
  readonly #reader: Interface;
  readonly #lines: AsyncIterator<string>;
  readonly #classes = new Map<string, string>();
  /** Once it has run a test, classes are loaded that no later mutant can alter. */
  isUsed = false;
  isAlive = true;

  constructor([java = "", ...args]: string[]) {
    this.#child = spawn(java, args, { stdio: ["pipe", "pipe", "inherit"] });
    this.#child.stdin.on("error", () => {});
    this.#reader = createInterface({ input: this.#child.stdout });
    this.#lines = this.#reader[Symbol.asyncIterator]();
  }

  async ready(): Promise<void> {
    await this.#answer();
  }

  /** `names` null stands for all the tests of the file. */
  async run(file: string, names: string[][] | null, state: string, ms: number) {
    this.isUsed = true;
    const name = this.#classes.get(file) ?? classOf(file);
    this.#classes.set(file, name);
    const wanted = (names ?? []).map((each) => each.join("/"));
    this.#child.stdin.write(`${[Math.ceil(ms), state.split("\n")[0], name, ...wanted].join("\t")}\n`);
    // Switched code ends its own loops in time. This is for a test that waits.
    let answer: Answer = "died";
    const timer = setTimeout(
      () => {
        answer = "hung";
        this.end();
      },
      1.5 * ms + 300,
    );
    const tests: ReportedTest[] = [];
    for (let fields = await this.#answer(); fields; fields = await this.#answer()) {
      const [outcome, test = "", line = "0", message] = fields;
      if (outcome === "end") {
        answer = tests.some((each) => each.message?.includes("timed out: the code")) ? "hung" : "done";
        break;
      }
      const [trace, group] = [Number(line) > 0 ? `${file}:${line}` : undefined, test ? undefined : "ran"] as const;
      tests.push({ file, names: test ? test.split("/") : [], outcome: outcome as Outcome, message, trace, group });
    }
    clearTimeout(timer);
    return { tests, answer };
  }

  end(): void {
    this.isAlive = false;
    this.#child.kill("SIGKILL");
    // A process that a test has started may hold the pipe open.
    this.#reader.close();
  }

  /** Undefined once the JVM has ended. */
  async #answer(): Promise<string[] | undefined> {
    for (;;) {
      const { done, value } = await this.#lines.next();
      if (done) return void this.end();
      if (value.startsWith("\x01")) return value.slice(1).split("\t");
    }
  }
}
