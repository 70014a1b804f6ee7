// Adds our reporters to a run through the environment alone, so that it works behind any wrapper.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, dirname, isAbsolute, join, resolve } from "node:path";
import { scriptPath } from "../assets.js";
import { ECOSYSTEMS, RUNNERS } from "../registry.js";
import type { Environment, Run } from "../runner.js";
import { joined } from "../variables.js";

const RUNNER_SHIMS = RUNNERS.flatMap(({ hooks }) => hooks?.shim ?? []);
const SHIMS = [...RUNNER_SHIMS, ...ECOSYSTEMS.flatMap(({ shims = [] }) => shims)];

/** Writes the shims into `folder`. */
export function installHooks(run: Run, folder: string) {
  const { dir, command, env, reports } = run;
  writeShims(folder, { ...env, PATH: `${env.PATH}:${dir}/node_modules/.bin` });
  const [program = "", ...args] = command;
  // A program that is named by its path never meets a shim.
  const path = program.includes("/") ? resolve(dir, program) : undefined;
  const isBypassed = path && RUNNER_SHIMS.some((shim) => shim.program === basename(path)) && existsSync(path);
  const added: Environment = Object.assign(
    {
      PATH: joined(":", folder, env.PATH),
      COUNTERFOIL_REPORTS: reports,
      COUNTERFOIL_SHIMS: folder,
      COUNTERFOIL_SCRIPTS: dirname(scriptPath("shim-prelude.sh")),
      COUNTERFOIL_PROGRAM: isBypassed ? path : undefined,
      COUNTERFOIL_NODE: process.execPath,
    },
    ...ECOSYSTEMS.map(({ hookVariables }) => hookVariables?.(run)),
  );
  return { command: isBypassed ? ["sh", join(folder, basename(program)), ...args] : [...command], env: added };
}

/** A missing program gets no shim, which would fool a script that checks whether the program is installed. */
function writeShims(folder: string, { PATH = "", COUNTERFOIL_NO_LINT }: Environment): void {
  const places = PATH.split(":").filter(isAbsolute);
  const prelude = readFileSync(scriptPath("shim-prelude.sh"), "utf8");
  mkdirSync(folder, { recursive: true });
  for (const { program, script } of SHIMS) {
    const mode = places.some((place) => existsSync(join(place, program))) ? 0o755 : 0o644;
    writeFileSync(join(folder, program), prelude + readFileSync(scriptPath(script), "utf8"), { mode });
  }
  for (const linter of COUNTERFOIL_NO_LINT ? ECOSYSTEMS.flatMap(({ linters = [] }) => linters) : [])
    writeFileSync(join(folder, linter), "#!/bin/sh\n", { mode: 0o755 });
}
