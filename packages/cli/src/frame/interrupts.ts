import { constants } from "node:os";

/** Longer than a command's grace and a second snapshot together. */
const LAST_RESORT_MS = 60_000;
const STREAM = /(^|=)\/dev\/(stdin|fd\/\d+)$/;

/** Turns signals into one `AbortSignal`, for the commands that have something to finish or to clear away. */
export class Interrupts {
  readonly #controller = new AbortController();
  readonly #readsStream: boolean;

  constructor(words: readonly string[]) {
    this.#readsStream = words.some((word) => STREAM.test(word));
  }

  /** 128 and the signal's number, if one came. */
  get exitCode(): number | undefined {
    const name: NodeJS.Signals | undefined = this.#controller.signal.reason;
    return name && 128 + constants.signals[name];
  }

  listen = ({ leaveKeysToChild = false } = {}): AbortSignal => {
    const install = () => {
      for (const name of ["SIGINT", "SIGQUIT"]) process.on(name, () => leaveKeysToChild || this.#stop(name));
      for (const name of ["SIGTERM", "SIGHUP"]) process.on(name, () => this.#stop(name));
    };
    // No handler can run while a command waits for a key or a prompt on a pipe, which it does before it first yields.
    if (this.#readsStream) queueMicrotask(install);
    else install();
    return this.#controller.signal;
  };

  #stop(name: string): void {
    this.#controller.abort(name);
    setTimeout(() => process.exit(this.exitCode), LAST_RESORT_MS).unref();
  }
}
