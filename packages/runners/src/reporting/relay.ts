// For a shim that starts the real runner and reads what it prints.
import { spawn } from "node:child_process";
import { constants } from "node:os";
import { createInterface } from "node:readline";

/** Runs a command, hands each line of its stdout to `onLine`, and resolves to its exit code. */
export async function relay([program = "", ...args]: string[], onLine: (line: string) => void): Promise<number> {
  const child = spawn(program, args, { stdio: ["inherit", "pipe", "inherit"] });
  createInterface({ input: child.stdout, crlfDelay: Number.POSITIVE_INFINITY }).on("line", onLine);
  return new Promise((resolve, reject) => {
    child
      .once("error", reject)
      .once("close", (code, signal) => resolve(code ?? 128 + constants.signals[signal ?? "SIGKILL"]));
  });
}

export function jsonLine<T>(line: string): T | undefined {
  try {
    return line.startsWith("{") ? JSON.parse(line) : undefined;
  } catch {
    return undefined;
  }
}
