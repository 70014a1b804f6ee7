import { spawnSync } from "node:child_process";
import { constants, openSync, unlinkSync } from "node:fs";
import { Socket } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Readable, Writable } from "node:stream";

export interface Pipe {
  reader: Readable;
  /** For the child; close it once the child has it. */
  writeEnd: number;
}

/**
 * Node would hand a child sockets, on which `echo oops > /dev/stderr` fails, so we make real pipes.
 * Undefined where that cannot be done, and sockets must serve.
 */
export function openPipes(count: number): Pipe[] | undefined {
  // Names in memory come and go sooner than those on a disk.
  for (const folder of ["/dev/shm", tmpdir()]) {
    const paths = Array.from({ length: count }, () => join(folder, `counterfoil-${process.pid}-${Math.random()}`));
    const made = spawnSync("mkfifo", ["-m", "600", ...paths], { stdio: "ignore", env: { PATH: "/usr/bin:/bin" } });
    if (made.status === 0) return paths.map(openAndUnlink);
  }
  return undefined;
}

function openAndUnlink(path: string): Pipe {
  const reader = new Socket({ fd: openSync(path, constants.O_RDONLY | constants.O_NONBLOCK), writable: false });
  const writeEnd = openSync(path, constants.O_WRONLY);
  unlinkSync(path);
  return { reader, writeEnd };
}

export interface Relay {
  closed: Promise<void>;
  /** Stops waiting for a slow `echo`, so that the little that is left in the pipe can be read. */
  hurry(): void;
  stop(): void;
}

/** Passes a child's output on, no faster than `echo` takes it. */
export function relay(source: Readable, onChunk?: (chunk: Buffer) => void, echo?: Writable): Relay {
  let patient = true;
  const resume = () => source.resume();
  // As in a shell pipeline, the child learns that its reader has left.
  const stop = () => source.destroy();
  echo?.on("drain", resume).on("error", stop);
  source.on("error", stop).on("data", (chunk: Buffer) => {
    onChunk?.(chunk);
    if (echo && !echo.write(chunk) && patient) source.pause();
  });
  const closed = new Promise<void>((resolve) =>
    source.once("close", () => {
      echo?.off("drain", resume);
      // A write that is still under way may yet fail.
      if (echo?.writableLength === 0) echo.off("error", stop);
      resolve();
    }),
  );
  const hurry = () => {
    patient = false;
    resume();
  };
  return { closed, hurry, stop };
}
