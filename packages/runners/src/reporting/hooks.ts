// Adds our reporters to a run through the environment alone, so that it works behind any wrapper.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, dirname, isAbsolute, join, resolve } from "node:path";
import { scriptPath } from "../assets.js";
import { RUNNERS } from "../registry.js";
import type { Environment, Run } from "../runner.js";
import { OTHER_LINTERS } from "../serving/linters.js";
import type { NodeHook } from "./standalone/node-preload.cjs.js";

const PYTHONS = ["python", "python3", "pytest", "py.test", "coverage"];

const hooks = () => RUNNERS.flatMap(({ hooks }) => hooks ?? []);
export const joined = (separator: string, ...parts: (string | undefined)[]) => parts.filter(Boolean).join(separator);

/** Writes the shims into `folder`. */
export function installHooks({ dir, command, env, reports }: Run, folder: string) {
  const shims = writeShims(folder, env);
  const [program = "", ...args] = command;
  // A program that is named by its path never meets a shim.
  const bypassed = program.includes("/") && shims.includes(basename(program)) ? resolve(dir, program) : undefined;
  const isBypassed = bypassed !== undefined && existsSync(bypassed) && !PYTHONS.includes(basename(program));
  const nodeHooks = hooks().flatMap(({ node }): NodeHook[] =>
    node ? [[node.module?.source ?? null, node.program?.source ?? null, scriptPath(node.script)]] : [],
  );
  const pythonHooks = hooks().flatMap(({ python }) => (python ? `${python.module}=${scriptPath(python.script)}` : []));
  const added: Environment = {
    PATH: joined(":", folder, env.PATH),
    NODE_OPTIONS: joined(" ", env.NODE_OPTIONS, `--require=${JSON.stringify(scriptPath("node-preload.cjs"))}`),
    COUNTERFOIL_REPORTS: reports,
    COUNTERFOIL_SHIMS: folder,
    COUNTERFOIL_SCRIPTS: dirname(scriptPath("node-preload.cjs")),
    COUNTERFOIL_PROGRAM: isBypassed ? bypassed : undefined,
    COUNTERFOIL_NODE: process.execPath,
    COUNTERFOIL_NODE_HOOKS: JSON.stringify(nodeHooks),
    COUNTERFOIL_PYTHON_HOOKS: pythonHooks.join("\n"),
    COUNTERFOIL_PYTHON_START: scriptPath("counterfoil_python.py"),
    COUNTERFOIL_PYTHON_PATH: env.PYTHONPATH?.split(":")[0],
  };
  return { command: isBypassed ? ["sh", join(folder, basename(program)), ...args] : [...command], env: added };
}

/** A missing program gets no shim, which would fool a script that checks whether the program is installed. */
function writeShims(folder: string, { PATH = "", COUNTERFOIL_MUTANTS }: Environment): string[] {
  const shims = [
    ...hooks().flatMap(({ shim }) => shim ?? []),
    ...PYTHONS.map((program) => ({ program, script: "python-shim.sh" })),
  ];
  const places = PATH.split(":").filter(isAbsolute);
  const prelude = readFileSync(scriptPath("shim-prelude.sh"), "utf8");
  mkdirSync(folder, { recursive: true });
  for (const { program, script } of shims) {
    const mode = places.some((place) => existsSync(join(place, program))) ? 0o755 : 0o644;
    writeFileSync(join(folder, program), prelude + readFileSync(scriptPath(script), "utf8"), { mode });
  }
  for (const linter of COUNTERFOIL_MUTANTS ? OTHER_LINTERS : [])
    writeFileSync(join(folder, linter), "#!/bin/sh\n", { mode: 0o755 });
  return shims.map(({ program }) => program);
}
