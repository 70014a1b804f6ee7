// For a shim that starts the real runner and reads what it prints.
import { spawn } from "node:child_process";
import { constants } from "node:os";
import { createInterface } from "node:readline";
import type { Readable } from "node:stream";

type OnLine = (line: string) => void;

/** Runs a command, hands each line of its stdout to `onLine`, and resolves to its exit code. Its stderr is passed on. */
export async function relay([program = "", ...args]: string[], onLine: OnLine, onErrorLine?: OnLine): Promise<number> {
  const child = spawn(program, args, { stdio: ["inherit", "pipe", "pipe"] });
  const linesOf = (input: Readable) => createInterface({ input, crlfDelay: Number.POSITIVE_INFINITY });
  linesOf(child.stdout).on("line", onLine);
  child.stderr.pipe(process.stderr);
  if (onErrorLine) linesOf(child.stderr).on("line", onErrorLine);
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

/** Sorts a runner's arguments into options, each with its value, and the rest. */
export function splitArguments(words: readonly string[], takesValue: RegExp) {
  const isValue = (at: number) => takesValue.test(words[at - 1] ?? "");
  const options = words.flatMap((word, at) =>
    word.startsWith("-") && !isValue(at) ? [words.slice(at, at + (takesValue.test(word) ? 2 : 1))] : [],
  );
  const givenFor = (flag: string) =>
    options
      .map((option) => option.join("="))
      .find((option) => option.startsWith(`${flag}=`))
      ?.slice(flag.length + 1);
  return { options, operands: words.filter((word, at) => !word.startsWith("-") && !isValue(at)), givenFor };
}
