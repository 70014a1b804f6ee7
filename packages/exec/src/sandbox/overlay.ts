// The full sandbox: namespaces of its own and an overlay of the file system, made with util-linux.
import { readFileSync } from "node:fs";
import { commandLine } from "@counterfoil/core/internal";
import { systemProgram } from "../programs.js";
import { layOutRoot } from "./root.js";
import { COMMANDS_STDERR, type Entrance, LIFELINE, type Sandbox } from "./sandbox.js";

const CAP_SYS_ADMIN = 21n;
/** What root needs in order to handle any user's files, and no more. */
const ROOTS_RIGHTS = "chown dac_override fowner fsetid kill setgid setuid setpcap setfcap net_bind_service sys_chroot";
/** Threads count too. This only stops a fork bomb that is quicker than our own count. */
const MAX_TASKS = 4096;
/** SIOCSIFFLAGS with IFF_UP, for a machine that has no `ip`. */
const LOOPBACK_UP = 'socket(S, 2, 2, 0); ioctl(S, 0x8914, $_ = pack("a16 s x22", "lo", 1)) or die "$!\\n"';

/** Real root needs no user namespace, in which other users' files could not be written. */
function mayMount(): boolean {
  const [, rights = "0"] = /^CapEff:\s*(\w+)/m.exec(readFileSync("/proc/self/status", "utf8")) ?? [];
  return process.geteuid?.() === 0 && ((BigInt(`0x${rights}`) >> CAP_SYS_ADMIN) & 1n) === 1n;
}

/** Whether a run can write over a file of this owner. A user namespace knows only our own user and group. */
export function canCopyUp({ uid, gid }: { uid: number; gid: number }): boolean {
  return (uid === process.geteuid?.() && gid === process.getegid?.()) || mayMount();
}

const program = (name: string) => systemProgram(name) ?? name;
const run = (name: string, ...args: string[]) => commandLine([program(name), ...args]);
/** The newer mount calls take no option longer than 256 bytes. */
const mountAll = (table: string) =>
  `LIBMOUNT_FORCE_MOUNT2=always ${run("mount", "--all", "--no-mtab", "--no-canonicalize", "--fstab", table)}`;

export function enterOverlay(sandbox: Sandbox, cwd: string): Entrance {
  const { folder, network, capped } = sandbox;
  const isRoot = mayMount();
  const { writes, showsSockets } = layOutRoot(sandbox);
  const rights = ROOTS_RIGHTS.split(" ").map((name) => `+${name}`);
  const asUser = isRoot
    ? run("setpriv", `--bounding-set=-all,${rights}`, "--inh-caps=-all")
    : run("unshare", `--map-user=${process.geteuid?.()}`, `--map-group=${process.getegid?.()}`);
  const loopback = systemProgram("ip") ? run("ip", "link", "set", "lo", "up") : run("perl", "-e", LOOPBACK_UP);
  const script = [
    "set -e",
    ...(capped ? ["echo 1000 > /proc/self/oom_score_adj"] : []),
    // The first child is the namespace's init. When it ends, the kernel ends all the others.
    `(cd /; trap '' INT TERM HUP QUIT; ${run("cat")} <&${LIFELINE}; :) >/dev/null 2>&1 ${COMMANDS_STDERR}>&- &`,
    `cd ${commandLine([folder])}`,
    mountAll("fstab"),
    // A socket that has gone since it was listed is no loss.
    ...(showsSockets ? [`${mountAll("sockets")} 2>/dev/null || :`] : []),
    ...(network ? [] : [loopback]),
    "cd root",
    run("pivot_root", ".", "."),
    run("umount", "--no-mtab", "--no-canonicalize", "--lazy", "."),
    `cd ${commandLine([cwd])}`,
    // With no limit, timeout only forks. It stays outside the namespace, and ends by the command's exit code or signal.
    `exec ${run("timeout", "--foreground", "0")} ${asUser} ${capped ? run("prlimit", `--nproc=${MAX_TASKS}`, "--core=0") : ""} "$@"`,
  ];
  const namespaces = [
    "--mount",
    "--pid",
    "--ipc",
    ...(network ? [] : ["--net"]),
    ...(isRoot ? [] : ["--map-root-user"]),
  ];
  return { wrapper: [program("unshare"), ...namespaces, "/bin/sh", "-c", script.join("\n"), "sandbox"], writes };
}
