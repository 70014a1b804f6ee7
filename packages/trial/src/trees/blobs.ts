import { once } from "node:events";
import { Git } from "@counterfoil/exec";

const NEWLINE = 10;

/** Reads objects through one `git cat-file`, since a process for each file costs a hundred times the reading. */
export class BlobReader {
  readonly #child: ReturnType<Git["start"]>;
  readonly #chunks: AsyncIterator<Buffer>;
  readonly #ended: Promise<unknown>;
  #unread: Buffer = Buffer.alloc(0);
  #turn: Promise<unknown> = Promise.resolve();

  constructor(git: Git) {
    this.#child = git.start(["cat-file", "--batch=%(objectsize)"]);
    this.#ended = once(this.#child, "close").catch(() => {});
    this.#child.stderr.resume();
    this.#chunks = this.#child.stdout[Symbol.asyncIterator]();
  }

  /** Throws `missing_objects`. */
  read(id: string): Promise<Buffer> {
    const { stdin } = this.#child;
    // Requests that are made together go in one write.
    if (!stdin.writableCorked) {
      stdin.cork();
      setImmediate(() => stdin.uncork());
    }
    stdin.write(`${id}\n`);
    const answer = this.#turn.then(() => this.#nextAnswer());
    this.#turn = answer.catch(() => {});
    return answer;
  }

  async close(): Promise<void> {
    this.#child.stdin.end();
    this.#child.stdout.destroy();
    await this.#ended;
  }

  async #nextAnswer(): Promise<Buffer> {
    while (!this.#unread.includes(NEWLINE)) await this.#fill(this.#unread.length + 1);
    const header = this.#take(this.#unread.indexOf(NEWLINE) + 1).toString();
    if (header.includes("missing")) throw Git.failure({ stderr: `invalid object ${header}` });
    const size = Number(header);
    await this.#fill(size + 1);
    return this.#take(size + 1).subarray(0, size);
  }

  async #fill(length: number): Promise<void> {
    const parts = [this.#unread];
    for (let held = this.#unread.length; held < length; ) {
      const next = await this.#chunks.next().catch(() => undefined);
      if (!next || next.done) throw Git.failure({ stderr: "it ended while it was reading a file" });
      parts.push(next.value);
      held += next.value.length;
    }
    if (parts.length > 1) this.#unread = Buffer.concat(parts);
  }

  #take(length: number): Buffer {
    const taken = this.#unread.subarray(0, length);
    this.#unread = this.#unread.subarray(length);
    return taken;
  }
}
