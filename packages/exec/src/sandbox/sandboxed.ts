// Runs code that nobody has read, under the best protection that this machine has.
import { existsSync, mkdirSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import {
  applying,
  CounterfoilError,
  type Limitation,
  makeScratchFolder,
  realLocation,
  removeFolder,
} from "@counterfoil/core/internal";
import { OTHER_WORK } from "../bubblewrap.js";
import { NETWORK_OPEN, reachOf } from "../confine.js";
import type { Confinement, SandboxOptions } from "../confinement.js";
import { type ExecuteOptions, type Execution, execute } from "../execute.js";
import { entriesOf } from "./mount-table.js";
import type { Sandbox, SandboxKind } from "./sandbox.js";

const BEST_FIRST: SandboxKind[] = process.platform === "darwin" ? ["seatbelt"] : ["overlay", "bubblewrap", "landlock"];
const TRIAL_MS = 20_000;
const MAX_STARTS = 4;

export const SANDBOX_ADVICE =
  "install util-linux and mount, and allow user namespaces (on Ubuntu: sysctl kernel.apparmor_restrict_unprivileged_userns=0), or install perl on a kernel that has Landlock";

let found: Promise<SandboxKind> | undefined;

/** The first kind that is seen to hold. */
export function sandboxKind(): Promise<SandboxKind> {
  found ??= (async () => {
    const scratch = makeScratchFolder("trial");
    try {
      for (const kind of BEST_FIRST) if (await holds(kind, join(scratch, kind))) return kind;
      return "none";
    } finally {
      removeFolder(scratch);
    }
  })();
  return found;
}

/** Whether a write arrives where it is allowed, and only there. */
async function holds(kind: SandboxKind, scratch: string): Promise<boolean> {
  const [folder, open, shut] = [join(scratch, "run"), join(scratch, "open"), join(scratch, "shut")];
  for (const each of [folder, open, shut]) mkdirSync(each, { recursive: true });
  const view = { stacks: new Map([[shut, [shut]]]), earlier: [], kept: new Map() };
  await executeInSandbox({
    command: ["/bin/sh", "-c", 'echo > "$0/written"; echo > "$1/written"', shut, open],
    cwd: open,
    sockets: true,
    timeoutMs: TRIAL_MS,
    sandbox: { kind, folder, writable: [open], guarded: [shut], hidden: [], network: false, capped: true, view },
  }).catch(() => {});
  return existsSync(join(open, "written")) && !existsSync(join(shut, "written"));
}

/** What a project's tests may reach. Throws `file_not_found`. */
export function prepareSandbox(options: SandboxOptions = {}, protect: { key?: string } = {}): Confinement {
  const { confine, noNetwork = false, allowWrite = [], allowServices, unconfined } = options;
  const reach = { ...reachOf(allowWrite, protect.key), readOnly: [], network: !noNetwork };
  return { ...reach, confine, allowServices, unconfined, limitations: [] };
}

/** Throws `not_permitted` if the user asked for protection that this machine cannot give. */
async function requireSandbox({ confine, network }: Confinement): Promise<SandboxKind> {
  const kind = await sandboxKind();
  const flag = !network && /^(landlock|none)$/.test(kind) ? "--no-network" : confine && kind === "none" && "--confine";
  if (flag) throw new CounterfoilError("not_permitted", `this machine has no sandbox for ${flag}; ${SANDBOX_ADVICE}`);
  return kind;
}

export async function executeSandboxed(
  confinement: Confinement,
  sandbox: Omit<Sandbox, "kind" | "network" | "services">,
  options: Omit<ExecuteOptions, "confine" | "sandbox">,
): Promise<Execution & { sandbox: SandboxKind }> {
  const kind = await requireSandbox(confinement);
  const services = !sandbox.capped || confinement.allowServices === true;
  const execution = await executeInSandbox({
    ...options,
    sandbox: {
      ...sandbox,
      ...{ kind, services, network: services && confinement.network },
      writable: [...confinement.writable, ...sandbox.writable],
      hidden: [...confinement.hidden, ...sandbox.hidden, ...otherWork(sandbox.folder)],
    },
  });
  return { ...execution, sandbox: kind };
}

/** Another program's socket or temporary folder may go while it is being mounted. The command has not begun then. */
async function executeInSandbox(options: ExecuteOptions & { sandbox: Sandbox }): Promise<Execution> {
  for (let starts = 1; ; starts++) {
    const execution = await execute(options);
    if (!execution.wrapperFailed || starts === MAX_STARTS) return execution;
    removeFolder(options.sandbox.folder);
    mkdirSync(options.sandbox.folder, { mode: 0o700 });
  }
}

/** The folders of other checks and tasks, which may hold hidden tests or a fix. */
function otherWork(own: string): string[] {
  const parent = realLocation(tmpdir());
  const folders = entriesOf(parent).flatMap(({ name }) => (OTHER_WORK.test(name) ? join(parent, name) : []));
  return folders.filter((folder) => !own.startsWith(`${folder}/`));
}

const GUARDS: Partial<Record<SandboxKind, string>> = { landlock: "Landlock", seatbelt: "sandbox-exec" };

/** Says which protection was in force, and what it does not stop. */
export function sandboxLimitations(kind: SandboxKind, network: boolean): Limitation[] {
  const fate = kind === "overlay" ? "an overlay, which threw their writes away" : `${GUARDS[kind] ?? kind}`;
  return applying([
    [
      kind !== "none",
      "confinement_partial",
      `The tests ran under ${fate}. They could still read what the user can, and reach Unix sockets, whose servers can act for them.`,
    ],
    [kind === "none", "unconfined", "The tests ran with the caller's rights, and could write outside their workspace."],
    [
      kind !== "overlay",
      "ran_in_copy",
      "This machine allows no overlay, so the tests ran in a copy of the project, at another path.",
    ],
    [network && kind !== "none", NETWORK_OPEN.code, NETWORK_OPEN.message],
  ]);
}
