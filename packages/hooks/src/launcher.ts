import { dirname, join } from "node:path";
import { commandLine, realLocation } from "@counterfoil/core/internal";
import { findProgram } from "@counterfoil/exec/internal";
import { type Agent, type Moment, PROTOCOLS } from "./agents.js";
import { onLastingPath } from "./programs.js";

const LOCAL_BIN = "node_modules/.bin/counterfoil";

export const NOT_INSTALLED = "Counterfoil is not installed here, so this work is not checked.";

/** How a shell is to start us. No form asks a registry: it would fetch whoever owns our name. */
export interface StartCommand {
  /** Shell commands that end with success if Counterfoil is there. */
  isThere: string;
  /** The words that start it, once `isThere` has run. */
  start: string;
  warning?: string;
}

/** The form that will work for the most people who share the project. `from` is shell for the project's path. */
export function launcher(dir: string, self: string | undefined, from = "$(pwd)"): StartCommand {
  if (hasLocalCopy(realLocation(dir))) {
    // Upwards, as Node looks: a subfolder or a nested worktree has no node_modules of its own.
    const parent = `"\${cf_dir%/*}"`;
    const search = `until [ -x "$cf_dir/${LOCAL_BIN}" ] || [ "$cf_dir" = ${parent} ]; do cf_dir=${parent}; done`;
    return { isThere: `cf_dir=${from}; ${search}; [ -x "$cf_dir/${LOCAL_BIN}" ]`, start: `"$cf_dir/${LOCAL_BIN}"` };
  }
  const onPath = { isThere: "command -v counterfoil >/dev/null", start: "counterfoil" };
  if (onLastingPath("counterfoil")) return onPath;
  const advice = "install it in the project or globally, then run this again";
  if (!self) return { ...onPath, warning: `counterfoil is not on PATH; ${advice}` };
  const warning = `the hooks name this very copy of counterfoil, which others will not have; to share them, ${advice}`;
  return { isThere: `[ -f ${commandLine([self])} ]`, start: commandLine(["node", self]), warning };
}

const hasLocalCopy = (dir: string): boolean =>
  findProgram(join(dir, LOCAL_BIN)) !== undefined || (dir !== dirname(dir) && hasLocalCopy(dirname(dir)));

/** An agent's hook commands, by moment. None can block the agent because Counterfoil is missing or fails. */
export function hookCommands(agent: Agent, dir: string, self: string | undefined) {
  const { projectVariable, usesOwnShell, tell } = PROTOCOLS[agent];
  // Not quoted, since Gemini CLI replaces it with a quoted path, and an assignment needs no quotes.
  const { isThere, start, warning } = launcher(dir, self, projectVariable && `$${projectVariable}`);
  const notice = tell
    ? commandLine(["echo", JSON.stringify(tell(NOT_INSTALLED))])
    : `echo "${NOT_INSTALLED}" >&2; exit 1`;
  const commandAt = (moment: Moment) => {
    const otherwise = ["session_start", "prompt", "stop"].includes(moment) ? ` else ${notice};` : "";
    // To an agent, an exit code above 1 is a denial; to Copilot CLI before a tool, so is 1.
    const failed = agent === "copilot" && moment === "before_tool" ? 0 : 1;
    const script = `if ${isThere}; then ${start} hook ${agent} || exit ${failed};${otherwise} fi`;
    return usesOwnShell ? commandLine(["sh", "-c", script]) : script;
  };
  return { commandAt, warning };
}
