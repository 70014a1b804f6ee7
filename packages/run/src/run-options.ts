import type { ConfineOptions, ExecuteOptions } from "@counterfoil/exec";
import type { WatchOptions } from "./rules.js";

export interface RunOptions
  extends WatchOptions,
    ConfineOptions,
    Pick<ExecuteOptions, "command" | "env" | "stdin" | "tty" | "echo" | "signal"> {
  /** In seconds. */
  timeout?: number;
  /** The path of a private key with which to sign the receipt. It is read before the command starts. */
  sign?: string;
  /** Records what the command writes, contacts and starts beyond the folder. `allowWrite` then holds too. Needs strace. */
  trace?: boolean;
}
