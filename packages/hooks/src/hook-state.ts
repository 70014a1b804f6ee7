import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { commandLine, realLocation } from "@counterfoil/core/internal";
import { type Agent, type Moment, PROTOCOLS } from "./agents.js";
import type { DoctorOutcome } from "./doctor-check.js";
import { NOT_INSTALLED } from "./launcher.js";
import { lastingPath } from "./programs.js";
import { Settings } from "./settings.js";
import { switchedOffBy, trustWarnings } from "./trust.js";

const ESSENTIAL: Moment[] = ["session_start", "prompt", "before_tool", "stop"];
const START_SECONDS = 30;
/** What `hook` replies to an event that is not an object. Every release gives this reply and does nothing else. */
const ANSWER = "the event is not a JSON object";

/** Whether an agent's hooks would run if it were started in `dir`. */
export function hookState(agent: Agent, dir: string): DoctorOutcome {
  const { settingsFile, events, needsTopFolder, plugin } = PROTOCOLS[agent];
  const here = realLocation(dir);
  const project = projectWithHooks(agent, here);
  if (!project) return ["absent", `not in ${settingsFile}`];
  if (project !== here && needsTopFolder) {
    return ["absent", `not in ${settingsFile}`, [`started in this subfolder, it runs no hook; start it in ${project}`]];
  }
  const switchedOff = switchedOffBy(agent, project);
  if (switchedOff) return ["broken", `${switchedOff}, so none of them runs`];

  const settings = new Settings(join(project, settingsFile));
  const hooks = settings.installed(agent);
  const again = `run "counterfoil hook install ${agent}" again`;
  const missing = Object.entries(events).filter(([name]) => !hooks.some(({ event }) => event === name));
  const lacks = missing.length > 0 ? `no hook for ${missing.map(([name]) => name).join(", ")}` : undefined;
  const commands = [...new Set(hooks.map(({ command }) => command))];
  const fault =
    (plugin && !existsSync(join(project, plugin.path)) ? `${plugin.path} is missing` : undefined) ??
    commands.reduce<string | undefined>((found, command) => found ?? startProblem(agent, command, here), undefined) ??
    (missing.some(([, moment]) => ESSENTIAL.includes(moment)) ? lacks : undefined);
  if (fault) return ["broken", `${fault}; ${again}`];

  const warnings = [
    ...(lacks ? [`${lacks}; ${again}`] : []),
    ...(commands.some((command) => /^npx /.test(command)) ? [`npx may look for our name in a registry; ${again}`] : []),
    ...trustWarnings(agent, project, settings),
  ];
  const where = needsTopFolder ? "; start the agent in this folder, for in a subfolder it runs no hook" : "";
  return ["ok", `they start and answer${where}`, warnings];
}

/** The nearest folder, up to the repository's top, whose settings hold our hooks. */
function projectWithHooks(agent: Agent, folder: string): string | undefined {
  const path = join(folder, PROTOCOLS[agent].settingsFile);
  if (new Settings(path).installed(agent).length > 0) return folder;
  const isTop = existsSync(join(folder, ".git")) || folder === dirname(folder);
  return isTop ? undefined : projectWithHooks(agent, dirname(folder));
}

function startProblem(agent: Agent, command: string, dir: string): string | undefined {
  const { projectVariable, usesOwnShell } = PROTOCOLS[agent];
  const pasted = command.replace(/\$(GEMINI_(PROJECT_DIR|CWD)|CLAUDE_PROJECT_DIR)/g, () => commandLine([dir]));
  const shell = agent === "gemini" ? "bash" : (usesOwnShell && process.env.SHELL) || "sh";
  const project = projectVariable && { [projectVariable]: dir };
  const { status, stdout, stderr, error } = spawnSync(shell, ["-c", agent === "gemini" ? pasted : command], {
    cwd: dir,
    env: { ...process.env, ...project, PATH: lastingPath(), npm_config_offline: "true" },
    input: "null",
    encoding: "utf8",
    timeout: START_SECONDS * 1000,
    killSignal: "SIGKILL",
  });
  if (status === 0 && stderr.includes(ANSWER)) return undefined;
  if (`${stdout}${stderr}`.includes(NOT_INSTALLED)) return "the hooks do not find counterfoil; install it";
  if (status === null) return `the command did not end within ${START_SECONDS} s (${error?.message ?? "killed"})`;
  const said = stderr.trim().split("\n")[0]?.slice(0, 300);
  return status === 0 ? "the command ran, but counterfoil did not answer" : `the command exited ${status}: ${said}`;
}
