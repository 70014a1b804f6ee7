import { existsSync } from "node:fs";
import { delimiter, resolve } from "node:path";
import { findProgram } from "@counterfoil/exec";
import { type Agent, PROTOCOLS } from "./agents.js";

const LOCAL_BIN = "node_modules/.bin/counterfoil";

/** npx and npm scripts put folders on PATH that an agent will not have. */
export function onLastingPath(program: string): string | undefined {
  const folders = (process.env.PATH ?? "")
    .split(delimiter)
    .filter((each) => each && !each.endsWith("node_modules/.bin"));
  return findProgram(program, { PATH: folders.join(delimiter) });
}

/** How a hook is to start us: the form that will work for the most people who share the settings file. */
export function launcher(agent: Agent, dir: string, self: string | undefined): { command: string; warning?: string } {
  const { projectVariable } = PROTOCOLS[agent];
  if (findProgram(LOCAL_BIN, { cwd: dir })) {
    return { command: projectVariable ? `"$${projectVariable}"/${LOCAL_BIN}` : "npx --no-install counterfoil" };
  }
  if (onLastingPath("counterfoil")) return { command: "counterfoil" };
  const advice = "install it in the project or globally, then run this again";
  if (!self) return { command: "counterfoil", warning: `counterfoil is not on PATH; ${advice}` };
  const warning = `the hooks name this very copy of counterfoil, which others will not have; to share them, ${advice}`;
  return { command: `node '${self.replaceAll("'", "'\\''")}'`, warning };
}

/** What keeps an installed command from starting. The command comes from a project's file, so it is not run. */
export function launchProblem(command: string, dir: string): string | undefined {
  const words = (command.match(/(?:'[^']*'|"[^"]*"|\\.|[^\s'"\\])+/g) ?? []).map((word) =>
    word.replace(/'([^']*)'|"([^"]*)"|\\(.)/g, "$1$2$3").replace(/^\$\{?\w+_PROJECT_DIR\}?/, "."),
  );
  const [program = "", ...rest] = words.filter((word) => !/^\w+=/.test(word));
  const found = program.includes("/") ? findProgram(program, { cwd: dir }) : onLastingPath(program);
  if (!found) return `${program} was not found`;
  if (program === "npx") {
    return findProgram(LOCAL_BIN, { cwd: dir }) || onLastingPath("counterfoil")
      ? undefined
      : `${LOCAL_BIN} was not found`;
  }
  const script = rest.slice(0, rest.indexOf("hook")).find((word) => word.includes("/"));
  return script && !existsSync(resolve(dir, script)) ? `${script} was not found` : undefined;
}
