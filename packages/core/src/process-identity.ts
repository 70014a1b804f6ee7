import { readFileSync, readlinkSync } from "node:fs";
import { hostname } from "node:os";

/** Tells a live process from a dead one, and on Linux from a later one with the same id. */
export function startOf(pid: number): string | undefined {
  if (process.platform !== "linux") return attempt(() => String(process.kill(pid, 0)));
  const stat = attempt(() => readFileSync(`/proc/${pid}/stat`, "utf8"));
  const fields = stat?.slice(stat.lastIndexOf(")") + 2).split(" ");
  return fields?.[0] === "Z" ? undefined : fields?.[19];
}

/** Names the machine and the container, within which a process id means something. */
export function pidSpace(): string {
  return encodeURIComponent(`${hostname()}/${attempt(() => readlinkSync("/proc/self/ns/pid"))}`);
}

export function attempt(read: () => string): string | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}
