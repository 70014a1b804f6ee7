import { cpSync } from "node:fs";
import { join } from "node:path";
import { scriptPath } from "../assets.js";
import type { Ecosystem, Place } from "../ecosystem.js";
import { pytest } from "../pytest/index.js";
import type { Environment } from "../runner.js";
import { unittest } from "../unittest/index.js";
import { joined } from "../variables.js";
import { poetryEnvironment } from "./poetry.js";

const runners = [pytest, unittest];
const LAUNCHERS = ["tox", "nox"].map((module) => ({ module, script: "counterfoil_launchers.py" }));
const hookFolder = ({ scratch }: Place) => join(scratch, "python-hook");

/** Puts the project's `.venv`, or else Poetry's environment for it, first on PATH, unless the caller has activated another environment. */
function activated(env: Environment, { dir, root, exists }: Place): Environment {
  const { VIRTUAL_ENV, UV_NO_SYNC = "1", PATH } = env;
  // uv would otherwise install the project again for each run, and need the network to do it.
  if (VIRTUAL_ENV) return { UV_NO_SYNC };
  const own = [dir, root].map((folder) => join(folder, ".venv")).find((path) => exists(join(path, "bin")));
  const found = own ?? poetryEnvironment(dir, env);
  return found ? { UV_NO_SYNC, VIRTUAL_ENV: found, PATH: `${found}/bin:${PATH}` } : {};
}

export const python: Ecosystem = {
  name: "python",
  languages: { Python: ".py" },
  runners,
  projectFile: /^(pyproject\.toml|setup\.py|requirements\.txt)$/,
  tools: ["python3", "python"],
  linters: ["ruff", "flake8", "pylint", "mypy", "pyright", "black", "isort"],
  packages: /^\.?venv$/,
  litter: [".venv", "__pycache__/", ".pytest_cache/"],
  remembers: /^\.(pytest_cache|testmondata)$/,
  environment(env, place) {
    // A copy, since Python writes bytecode beside it.
    cpSync(scriptPath("sitecustomize.py"), join(hookFolder(place), "sitecustomize.py"));
    return { PYTHONPATH: joined(":", hookFolder(place), env.PYTHONPATH), ...activated(env, place) };
  },
  restateWord: (word, place) =>
    /^[\w/.-]+$/.test(hookFolder(place)) ? word.replace(/(?<=^|[\s;(])PYTHONPATH=/g, `$&${hookFolder(place)}:`) : word,
  hookVariables: ({ env }) => ({
    COUNTERFOIL_PYTHON_HOOKS: [...runners.flatMap(({ hooks }) => hooks?.python ?? []), ...LAUNCHERS]
      .map(({ module, script }) => `${module}=${scriptPath(script)}`)
      .join("\n"),
    COUNTERFOIL_PYTHON_START: scriptPath("counterfoil_python.py"),
    COUNTERFOIL_PYTHON_PATH: env.PYTHONPATH?.split(":")[0],
  }),
  shims: ["python", "python3", "pytest", "py.test", "coverage"].map((program) => ({
    program,
    script: "python-shim.sh",
  })),
};
