import { basename, dirname, join } from "node:path";
import { realLocation } from "@counterfoil/core/internal";

/** `error` is the system's name for why a call failed, such as `EROFS`. Paths are real and absolute. */
export type TraceEvent =
  | { kind: "write"; path: string; action: Action; error?: string }
  | { kind: "connection"; address: string; error?: string }
  | { kind: "program"; path: string };

type Action = "write" | "create" | "remove" | "rename" | "link" | "attributes";

/** One finished system call. With `-xx`, every string and path in it is spelled `\xHH`, so none holds punctuation. */
export interface Call {
  name: string;
  args: string;
  /** What follows " = ". */
  result: string;
}

const OPENS = ["open", "openat", "openat2", "creat"];
const SENDS = ["connect", "sendto", "sendmsg", "sendmmsg"];
const EXECS = ["execve", "execveat"];

/** Calls that change the thing at a path. Those of the first list follow a link at its end. */
const THROUGH_LINKS =
  "chmod fchmod fchmodat chown fchown fchownat utime utimes futimesat utimensat setxattr fsetxattr removexattr fremovexattr";
const CHANGES = new Map<string, Action>(
  Object.entries({
    attributes: `${THROUGH_LINKS} lchown lsetxattr lremovexattr`,
    write: "truncate",
    create: "mkdir mkdirat mknod mknodat symlink symlinkat bind",
    remove: "unlink unlinkat rmdir",
    rename: "rename renameat renameat2",
    link: "link linkat",
  } satisfies Record<Action, string>).flatMap(([action, names]) =>
    names.split(" ").map((name) => [name, action as Action]),
  ),
);

export const REPORTED_CALLS = [...OPENS, ...SENDS, ...EXECS, ...CHANGES.keys()];

const HEX = String.raw`((?:\\x[0-9a-f]{2})*)`;
/** A name, a descriptor's path, or a name within a descriptor's folder. */
const OPERAND = new RegExp(`<${HEX}>(?:\\(deleted\\))?(?:, "${HEX}")?|"${HEX}"`, "g");

export const unhex = (text: string) => Buffer.from(text.replaceAll("\\x", ""), "hex").toString();

export const errorOf = ({ result }: Call) => /^-1 (\w+)/.exec(result)?.[1];

/** The paths that a call names, absolute but with links not yet followed. */
export function pathsOf(args: string, cwd: string): string[] {
  return Array.from(args.matchAll(OPERAND), ([, folder, within, alone]) => {
    const [base, name] = [folder === undefined ? cwd : unhex(folder), unhex(within ?? alone ?? "")];
    return name.startsWith("/") ? name : `${base}/${name}`;
  });
}

export function eventsOf(call: Call, cwd: string): TraceEvent[] {
  const { name, args, result } = call;
  const error = errorOf(call);
  if (SENDS.includes(name)) return addressesOf(args, cwd).map((address) => ({ kind: "connection", address, error }));
  if (EXECS.includes(name)) {
    return result === "0" ? [{ kind: "program", path: join(pathsOf(args, cwd)[0] ?? "") }] : [];
  }
  if (OPENS.includes(name)) {
    if (name !== "creat" && (!/O_WRONLY|O_RDWR|O_CREAT|O_TRUNC/.test(args) || args.includes("O_TMPFILE"))) return [];
    // Such as our own pipe, reopened as /dev/stdout.
    if (result.includes("(deleted)")) return [];
    const opened = /<(.*?)>/.exec(result)?.[1];
    const path = opened === undefined ? settle(pathsOf(args, cwd)[0] ?? "", true) : unhex(opened);
    return path.startsWith("/") ? [{ kind: "write", path, action: "write", error }] : [];
  }
  const action = CHANGES.get(name);
  if (!action) return [];
  const follows = name === "truncate" || (THROUGH_LINKS.split(" ").includes(name) && !args.includes("NOFOLLOW"));
  return changedPaths(call, action, cwd)
    .filter((path) => path.startsWith("/"))
    .map((path) => ({ kind: "write", path: settle(path, follows), action, error }));
}

function changedPaths({ name, args }: Call, action: Action, cwd: string): string[] {
  if (name === "bind") return socketPath(args, cwd);
  // A descriptor is followed by an attribute's name, which is no path.
  const paths = pathsOf(/^f\w+xattr$/.test(name) ? (args.split(",")[0] ?? "") : args, cwd);
  if (name.startsWith("symlink")) return paths.slice(-1);
  return action === "rename" || action === "link" ? paths : paths.slice(0, 1);
}

function socketPath(args: string, cwd: string): string[] {
  return pathsOf(/sun_path=("[^"]*")/.exec(args)?.[1] ?? "", cwd);
}

function addressesOf(args: string, cwd: string): string[] {
  const internet = Array.from(
    args.matchAll(/sin(6?)_port=htons\((\d+)\)[^"]*"([^"]*)"/g),
    ([, six, port, host = ""]) => (six ? `[${unhex(host)}]:${port}` : `${unhex(host)}:${port}`),
  );
  const abstract = /sun_path=@"([^"]*)"/.exec(args)?.[1];
  const local = abstract === undefined ? socketPath(args, cwd).map((path) => join(path)) : [`@${unhex(abstract)}`];
  return [...internet, ...local.map((path) => `unix:${path}`)];
}

/** Follows links as they stand now, a moment after the call. `..` after a link leads where the kernel takes it. */
function settle(path: string, followsLast: boolean): string {
  // These mean the caller's own descriptors, and here would mean ours.
  if (/^\/(proc\/|dev\/(fd\/|std))/.test(path)) return path;
  try {
    const [first = "", ...rest] = path.split(/\/\.\.(?=\/|$)/);
    const plain = rest.reduce((before, after) => join(dirname(realLocation(before || "/")), after), first);
    return followsLast ? realLocation(plain) : join(realLocation(dirname(plain)), basename(plain));
  } catch {
    return join(path);
  }
}
