// Where no overlay can be had, the system may still refuse writes. Each of these leaves the real paths in sight.
import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { realLocation } from "@counterfoil/core/internal";
import { script } from "../assets.js";
import { bubblewrapWrappers } from "../bubblewrap.js";
import { systemProgram } from "../programs.js";
import { isWithin } from "./mount-table.js";
import { COMMANDS_STDERR, type Entrance, LIFELINE, type Sandbox, type SandboxKind } from "./sandbox.js";

const DEVICES = ["/dev/null", "/dev/zero", "/dev/full", "/dev/tty", "/dev/ptmx", "/dev/pts", "/dev/shm"];

/** Ends the process group, and on Linux whatever left it, once the lifeline is closed. `$0` marks the run's processes. */
const WATCHER = `(
  trap '' INT TERM HUP QUIT
  cat <&${LIFELINE}
  for each in $(unset "$0"; grep -l "$0=" /proc/[0-9]*/environ | cut -d/ -f3); do
    [ "$(cut -d' ' -f5 "/proc/$each/stat")" = $$ ] || kill -KILL "$each"
  done
  kill -KILL 0
) >/dev/null 2>&1 ${COMMANDS_STDERR}>&- &
exec "$@"`;

type Guard = (sandbox: Sandbox, cwd: string, mentioned: string) => string[];

const bubblewrap: Guard = (sandbox, cwd, mentioned) =>
  bubblewrapWrappers({ ...sandbox, readOnly: sandbox.guarded, limitations: [] }, cwd, mentioned).flat();

/** Landlock has no program that most systems carry, and Perl, which git brings, can make its three calls. */
const landlock: Guard = ({ writable, network, services = network }) => [
  ...[systemProgram("setpriv") ?? "setpriv", "--no-new-privs", systemProgram("perl") ?? "perl", script("landlock.pl")],
  services ? "" : ownPorts().join(),
  ...[...writable, ...DEVICES].filter(existsSync),
  "--",
];

/** The range from which a test's own server gets its port, and then each port in it that is already taken. */
function ownPorts(): number[] {
  const read = (name: string) => (existsSync(name) ? readFileSync(name, "utf8") : "");
  const range = read("/proc/sys/net/ipv4/ip_local_port_range").trim().split(/\s+/).map(Number);
  const listening = (read("/proc/net/tcp") + read("/proc/net/tcp6")).matchAll(/:(\w{4}) \S+ 0A /g);
  return [...range, ...Array.from(listening, ([, port = ""]) => Number.parseInt(port, 16))];
}

const seatbelt: Guard = ({ writable, hidden, network, services = network }) => {
  const within = (paths: string[]) => paths.map((path) => `(subpath ${JSON.stringify(path)})`).join(" ");
  const own = within([...writable, "/dev"]);
  const profile = [
    `(version 1) (allow default) (deny file-write*) (deny file-read-data (literal "/none") ${within(hidden)})`,
    `(allow file-write* file-read-data ${own})`,
    services ? "" : `(deny network-outbound) (allow network-outbound (remote ip "localhost:*") ${own})`,
  ];
  return ["/usr/bin/sandbox-exec", "-p", profile.join(" ")];
};

const GUARDS: Partial<Record<SandboxKind, Guard>> = { bubblewrap, landlock, seatbelt };

export function enterGuard(sandbox: Sandbox, cwd: string, marker: string, mentioned: string): Entrance {
  const temporary = join(sandbox.folder, "tmp");
  mkdirSync(temporary);
  // Tests name /tmp outright. It stays shut to a mutant, and where the user keeps work in it.
  const shared = realLocation("/tmp");
  const keepsWork = [homedir(), process.cwd(), ...sandbox.guarded].some((path) => isWithin(shared, realLocation(path)));
  const isOpen = !sandbox.capped && !keepsWork && sandbox.kind !== "bubblewrap";
  const writable = [...sandbox.writable, temporary, ...(isOpen ? [shared] : [])];
  const guarded = sandbox.guarded.filter((path) => !writable.includes(path));
  return {
    wrapper: [
      "/bin/sh",
      "-c",
      WATCHER,
      marker,
      ...(GUARDS[sandbox.kind]?.({ ...sandbox, writable, guarded }, cwd, mentioned) ?? []),
    ],
    env: { TMPDIR: temporary },
  };
}
