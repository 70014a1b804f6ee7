import { CounterfoilError } from "@counterfoil/core";

export type Environment = Record<string, string | undefined>;

// Git's names pass through as strings with one character per byte, so that any encoding is kept.
export const toBytes = (text: string | Buffer): string => Buffer.from(text).toString("latin1");
export const fromBytes = (bytes: string): string =>
  /[\x80-\xff]/.test(bytes) ? Buffer.from(bytes, "latin1").toString() : bytes;
export const nulSeparated = (output: string): string[] => output.split("\0").slice(0, -1);
export const nulTerminated = (records: readonly string[]): string => records.map((each) => `${each}\0`).join("");

/** A hook sets these to point at the user's repository and index. `keep` spares those that it matches. */
export function withoutGitVariables(env: Environment, keep?: RegExp): Environment {
  return Object.fromEntries(Object.entries(env).filter(([name]) => !name.startsWith("GIT_") || keep?.test(name)));
}

export function throwIfInterrupted(signal: AbortSignal | undefined): void {
  if (signal?.aborted) throw new CounterfoilError("interrupted", "interrupted before a verdict was reached");
}

/** The folder of a name in a tree, or `.` at the top. Such a name needs none of the tidying that makes `dirname` slow. */
export const folderOf = (name: string): string => (name.includes("/") ? name.slice(0, name.lastIndexOf("/")) : ".");
