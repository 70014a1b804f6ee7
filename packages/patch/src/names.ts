import { isUtf8 } from "node:buffer";

const MAX_PATH_BYTES = 4096;
const ESCAPES: Record<string, string> = { a: "\x07", b: "\b", f: "\f", n: "\n", r: "\r", t: "\t", v: "\v" };
const QUOTED = /^"((?:[^"\\]|\\[abfnrtv"\\]|\\[0-3][0-7]{2})*)"/;
const TIMESTAMP = / \d{4}-\d\d-\d\d \d\d:\d\d:\d\d(\.\d+)?( [+-]\d\d:?\d\d)?$/;

/** Longer than any header line that names two quoted paths of the largest size. */
export const MAX_HEADER_BYTES = 10 * MAX_PATH_BYTES;

/** A name as git writes it, quoted or bare, still with one character per byte. */
export function unquote(written: string): string {
  const quoted = QUOTED.exec(written);
  if (quoted?.[1] === undefined || quoted[0].length < written.length) return written;
  return quoted[1].replace(/\\([0-7]{3}|.)/g, (_, code: string) =>
    code.length === 3 ? String.fromCharCode(Number.parseInt(code, 8)) : (ESCAPES[code] ?? code),
  );
}

export function quote(path: string): string {
  if (/^[!#-[\]-~]+$/.test(path)) return path;
  const escaped = Buffer.from(path)
    .toString("latin1")
    .replace(/[^ !#-[\]-~]/g, (byte) => `\\${byte.charCodeAt(0).toString(8).padStart(3, "0")}`);
  return `"${escaped}"`;
}

/** The name on a `---` or `+++` line, without its date. */
export function writtenName(line: string): string {
  const [field = "", stamp] = line.slice(4).split("\t");
  return unquote(stamp === undefined ? field.replace(TIMESTAMP, "") : field);
}

/** That name, or null where the file does not exist on that side. */
export function sideName(line: string): string | null {
  const stamp = line.split("\t")[1];
  const name = writtenName(line);
  // `diff -N` dates a missing file at the epoch, in the local time zone.
  const atEpoch = stamp !== undefined && /^19(69|70)-/.test(stamp) && Date.parse(stamp) === 0;
  return name === "/dev/null" || atEpoch ? null : name;
}

/** Drops a first folder such as `a/`. An absolute name has none, and `..` is never one. */
export function withoutPrefix(name: string): string | undefined {
  const slash = name.indexOf("/");
  return slash > 0 && !name.startsWith("../") ? name.slice(slash + 1) : undefined;
}

/** The one file that two names stand for, whether they have prefixes or not. */
export function commonName(oldName: string, newName: string): string | undefined {
  if (oldName === newName) return oldName;
  const stripped = withoutPrefix(newName);
  return stripped === withoutPrefix(oldName) ? stripped : undefined;
}

/** Each way to read the rest of a `diff --git` line as two names, since a bare name may hold spaces. */
export function* namePairs(names: string): Generator<[string, string]> {
  const quoted = QUOTED.exec(names)?.[0];
  if (quoted) {
    yield [unquote(quoted), unquote(names.slice(quoted.length + 1))];
    return;
  }
  for (let space = names.indexOf(" "); space >= 0; space = names.indexOf(" ", space + 1)) {
    if (names[space + 1] === " ") continue;
    const [first, second] = [names.slice(0, space), unquote(names.slice(space + 1))];
    yield [first, second];
    // Space at the end of a line is dropped, so only the first name shows that the file's name ends in one.
    if (first.endsWith(" ")) yield [first, second + first.slice(first.trimEnd().length)];
  }
}

/** Bytes to text. Bytes that are not UTF-8 become a lone surrogate, which `unsafePathReason` refuses. */
export function decodeName(name: string): string {
  const bytes = Buffer.from(name.replace(/^(\.\/)+/, ""), "latin1");
  return isUtf8(bytes) ? bytes.toString() : bytes.toString().replaceAll("\ufffd", "\udcff");
}

/** Why a patch must never name `path`, or undefined if it is a plain path inside the tree. */
export function unsafePathReason(path: string): string | undefined {
  if (Buffer.byteLength(path) > MAX_PATH_BYTES) return `it is longer than the limit of ${MAX_PATH_BYTES} bytes`;
  if (!path.isWellFormed()) return "it is not valid UTF-8";
  if (path.includes("\0")) return "it holds a NUL byte";
  if (/^([/\\]|[A-Za-z]:[/\\])/.test(path)) return "it is absolute";
  const parts = path.split(/[/\\]/);
  if (parts.includes("..")) return 'it climbs with ".."';
  if (parts.some(namesGitFolder)) return "it is inside .git";
  if (path.split("/").some((part) => part === "" || part === ".")) return 'it has an empty or "." part';
  return undefined;
}

/** Some file systems ignore case, trailing dots and invisible marks, or know a short name. */
function namesGitFolder(part: string): boolean {
  return /^(\.git|git~1)[. ]*(:|$)/i.test(part.replace(/\p{Cf}/gu, ""));
}
