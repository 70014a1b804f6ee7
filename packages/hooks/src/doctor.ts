import { accessSync, constants } from "node:fs";
import { join } from "node:path";
import { couldNot, ensureUserFolder } from "@counterfoil/core";
import { readConfig } from "@counterfoil/receipts";
import { AGENTS, type Agent, PROTOCOLS } from "./agents.js";
import { requireFolder } from "./install.js";
import { launchProblem, onLastingPath } from "./programs.js";
import { Settings } from "./settings.js";

const OPTIONAL_PROGRAMS = [
  { program: "git", from: "git", needed: "check, proposal try, task and spec observe" },
  { program: "bwrap", from: "bubblewrap", needed: "--confine and --no-network" },
  { program: "strace", from: "strace", needed: "--trace" },
  { program: "ssh-keygen", from: "openssh-client", needed: "verify --allowed-signers" },
];

export interface Diagnosis {
  /** False if something that is set up is broken. What is merely absent does not count. */
  ok: boolean;
  checks: { name: string; state: "ok" | "absent" | "broken"; message: string }[];
}

type Check = Diagnosis["checks"][number];

/** Checks a project's hooks and configuration, our own folders, and which optional programs are present. */
export function diagnose({ dir = "." }: { dir?: string } = {}): Diagnosis {
  requireFolder(dir);
  const checks = [
    attempt("counterfoil.json", () => {
      const keys = Object.keys(readConfig(dir));
      return keys.length > 0 ? ["ok", `sets ${keys.join(", ")}`] : ["absent", "no project defaults"];
    }),
    ...AGENTS.map((agent) => attempt(`${agent} hooks`, () => hookState(agent, dir))),
    ...(["cache", "state"] as const).map((kind) =>
      attempt(`${kind} folder`, () => {
        const folder = ensureUserFolder(kind);
        accessSync(folder, constants.W_OK);
        return ["ok", folder];
      }),
    ),
    ...OPTIONAL_PROGRAMS.map(({ program, from, needed }) =>
      attempt(program, () => {
        const path = onLastingPath(program);
        return path ? ["ok", path] : ["absent", `needed only for ${needed}; install the package ${from}`];
      }),
    ),
  ];
  return { ok: checks.every(({ state }) => state !== "broken"), checks };
}

function attempt(name: string, check: () => [Check["state"], string]): Check {
  try {
    const [state, message] = check();
    return { name, state, message };
  } catch (error) {
    return { name, state: "broken", message: couldNot("use it", error).message };
  }
}

function hookState(agent: Agent, dir: string): [Check["state"], string] {
  const { settingsFile, events } = PROTOCOLS[agent];
  const hooks = new Settings(join(dir, settingsFile)).installed(agent);
  if (!hooks[0]) return ["absent", `not in ${settingsFile}`];
  const switchedOff = agent === "claude" ? fileThatDisablesHooks(dir) : undefined;
  if (switchedOff) return ["broken", `${switchedOff} sets disableAllHooks, so none of them runs`];
  const missing = Object.keys(events).filter((name) => !hooks.some(({ event }) => event === name));
  const problem = hooks.map(({ command }) => launchProblem(command, dir)).find(Boolean);
  const fault = problem ?? (missing.length > 0 ? `no hook for ${missing.join(", ")}` : undefined);
  return fault ? ["broken", `${fault}; run "counterfoil hook install ${agent}" again`] : ["ok", hooks[0].command];
}

/** Claude Code's local settings outrank the shared ones. */
function fileThatDisablesHooks(dir: string): string | undefined {
  for (const file of [".claude/settings.local.json", PROTOCOLS.claude.settingsFile]) {
    const { disableAllHooks } = new Settings(join(dir, file)).value;
    if (disableAllHooks !== undefined) return disableAllHooks === true ? file : undefined;
  }
  return undefined;
}
