import { CounterfoilError } from "@counterfoil/core";

/** A relative path as its bytes, one per character, so that a name which is not UTF-8 can be split and compared. */
export type RawPath = string;

/** Throws `path_outside_root` for a path that no snapshot could have given. */
export function rawPath(path: string, base64: string | undefined): RawPath {
  const raw = (base64 ? Buffer.from(base64, "base64") : Buffer.from(path)).toString("latin1");
  if (raw === "." || raw.split("/").every((name) => !["", ".", ".."].includes(name) && !name.includes("\0")))
    return raw;
  throw new CounterfoilError("path_outside_root", `the receipt names ${path}, which is not inside the watched folder`);
}

export const readable = (path: RawPath) => Buffer.from(path, "latin1").toString();

export const locate = (root: string, path: RawPath) =>
  Buffer.concat([Buffer.from(`${root}/`), Buffer.from(path, "latin1")]);

/** Outermost first. */
export function ancestors(path: RawPath): RawPath[] {
  return Array.from(path.matchAll(/\//g), ({ index }) => path.slice(0, index));
}
