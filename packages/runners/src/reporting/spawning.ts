import { ChildProcess } from "node:child_process";

export interface Spawning {
  file: string;
  /** Begins with the program. */
  args: string[];
  /** Each is `NAME=value`. */
  envPairs: string[];
}

/** Lets `alter` change each process that this one starts, even through a `spawn` that was imported earlier. */
export function onSpawn(alter: (options: Spawning, child: ChildProcess) => void): void {
  const prototype = ChildProcess.prototype as unknown as { spawn(this: ChildProcess, options: Spawning): unknown };
  const { spawn } = prototype;
  prototype.spawn = function (options) {
    alter(options, this);
    return spawn.call(this, options);
  };
}
