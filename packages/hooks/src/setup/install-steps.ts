import { existsSync } from "node:fs";
import { join } from "node:path";

/** A step that installs a toolchain, in the version that the first of these files to exist names. */
interface Toolchain {
  action: string;
  key: string;
  files: string[];
  otherwise: string;
}

const NODE: Toolchain = {
  action: "setup-node@v6",
  key: "node-version",
  files: [".nvmrc", ".node-version"],
  otherwise: "lts/*",
};
const PYTHON: Toolchain = {
  action: "setup-python@v6",
  key: "python-version",
  files: [".python-version"],
  otherwise: '"3.x"',
};
const GO: Toolchain = { action: "setup-go@v6", key: "go-version", files: ["go.mod"], otherwise: "stable" };
const BUN = [NODE, "run: npm install --global bun && bun install --frozen-lockfile"];

/** For each ecosystem, the files that say how its dependencies are installed. The first that exists decides. */
const ECOSYSTEMS: Record<string, (Toolchain | string)[]>[] = [
  {
    "pnpm-lock.yaml": [NODE, "run: npm install --global pnpm && pnpm install --frozen-lockfile"],
    "bun.lock": BUN,
    "bun.lockb": BUN,
    // Node no longer comes with Corepack.
    ".yarnrc.yml": [NODE, "run: npm install --global --force corepack && corepack enable && yarn install --immutable"],
    "yarn.lock": [NODE, "run: yarn install --frozen-lockfile"],
    "package-lock.json": [NODE, "run: npm ci"],
    "package.json": [NODE, "run: npm install --no-package-lock"],
  },
  {
    "uv.lock": [PYTHON, "run: pip install uv && uv sync --locked"],
    "poetry.lock": [PYTHON, "run: pip install poetry && poetry install --all-groups"],
    "requirements-dev.txt": [PYTHON, "run: pip install -r requirements-dev.txt"],
    "requirements.txt": [PYTHON, "run: pip install -r requirements.txt pytest"],
    "pyproject.toml": [PYTHON, "run: pip install -e . pytest"],
  },
  { "go.mod": [GO, "run: go mod download"] },
  { "Cargo.toml": ["run: cargo fetch"] },
];

/** The usual workflow steps that install the dependencies of the project at the top of a repository. */
export function installSteps(top: string): string[] {
  const has = (name: string) => existsSync(join(top, name));
  const setUp = ({ action, key, files, otherwise }: Toolchain) => {
    const file = files.find(has);
    return `uses: actions/${action}\n        with:\n          ${file ? `${key}-file: ${file}` : `${key}: ${otherwise}`}`;
  };
  return ECOSYSTEMS.flatMap((files) => Object.entries(files).find(([name]) => has(name))?.[1] ?? []).map((step) =>
    typeof step === "string" ? step : setUp(step),
  );
}
