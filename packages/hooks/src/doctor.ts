import { accessSync, constants } from "node:fs";
import { couldNot, ensureUserFolder } from "@counterfoil/core/internal";
import { readConfig } from "@counterfoil/receipts/internal";
import { AGENTS } from "./agents.js";
import type { Check, Diagnosis, DoctorOutcome } from "./doctor-check.js";
import { hookState } from "./hook-state.js";
import { onLastingPath } from "./programs.js";
import { requireFolder } from "./save.js";

const OPTIONAL_PROGRAMS = [
  { program: "git", from: "git", needed: "check, proposal try, task and spec observe" },
  { program: "bwrap", from: "bubblewrap", needed: "run --confine" },
  { program: "strace", from: "strace", needed: "--trace" },
  { program: "ssh-keygen", from: "openssh-client", needed: "verify --allowed-signers" },
];

/**
 * Checks a project's hooks and configuration, our own folders, and which optional programs are present.
 * It starts the hook commands that the project's settings name, as the agent would.
 */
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

function attempt(name: string, check: () => DoctorOutcome): Check {
  try {
    const [state, message, warnings = []] = check();
    return { name, state, message, ...(warnings.length > 0 && { warnings }) };
  } catch (error) {
    return { name, state: "broken", message: couldNot("use it", error).message };
  }
}
