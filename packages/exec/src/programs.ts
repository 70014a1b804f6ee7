import { spawnSync } from "node:child_process";
import { accessSync, constants, statSync } from "node:fs";
import { delimiter, resolve } from "node:path";
import { CounterfoilError } from "@counterfoil/core";

/** The executable file that a name or a path stands for. */
export function findProgram(program: string, { cwd = ".", PATH = process.env.PATH } = {}): string | undefined {
  const folders = program.includes("/") ? [""] : (PATH ?? "/usr/bin:/bin").split(delimiter);
  return folders.map((folder) => resolve(cwd, folder, program)).find(isExecutable);
}

/** A program of the system's own, which an ordinary user's PATH may lack and a project's must not replace. */
export const systemProgram = (name: string): string | undefined =>
  findProgram(name, { PATH: `/usr/bin:/bin:/usr/sbin:/sbin:${process.env.PATH}` });

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

export interface Helper {
  program: string;
  /** The flag that needs it. */
  flag: string;
  debianPackage: string;
  /** Arguments with which it does nothing, but needs every permission that real use does. */
  trial: string[];
  /** What usually stands in its way. */
  remedy: string;
}

const proven = new Map<string, string>();

/** The path of an optional program. Throws `program_not_found` or `not_permitted`; there is never a weaker way. */
export function requireHelper({ program, flag, debianPackage, trial, remedy }: Helper): string {
  const key = [program, ...trial].join(" ");
  const known = proven.get(key);
  if (known) return known;
  const path = process.platform === "linux" ? findProgram(program) : undefined;
  if (!path) {
    const advice = `it needs Linux, where "apt install ${debianPackage}" or the like provides it`;
    throw new CounterfoilError("program_not_found", `${flag} needs ${program}, which was not found on PATH; ${advice}`);
  }
  const { status, stderr } = spawnSync(path, trial, { encoding: "utf8", stdio: ["ignore", "ignore", "pipe"] });
  if (status !== 0) {
    const cause = stderr?.trim().split("\n")[0] || `it exited with ${status}`;
    throw new CounterfoilError(
      "not_permitted",
      `${flag} needs ${program}, which does not work here (${cause}); ${remedy}`,
    );
  }
  proven.set(key, path);
  return path;
}
