import { existsSync } from "node:fs";
import { join } from "node:path";

const NODE = "uses: actions/setup-node@v4\n        with:\n          node-version: lts/*";
const PYTHON = 'uses: actions/setup-python@v5\n        with:\n          python-version: "3.x"';

/** For each ecosystem, the files that say how its dependencies are installed. The first that exists decides. */
const ECOSYSTEMS: Record<string, string[]>[] = [
  {
    "pnpm-lock.yaml": [NODE, "run: npm install --global pnpm && pnpm install --frozen-lockfile"],
    ".yarnrc.yml": [NODE, "run: corepack enable && yarn install --immutable"],
    "yarn.lock": [NODE, "run: yarn install --frozen-lockfile"],
    "package-lock.json": [NODE, "run: npm ci"],
    "package.json": [NODE, "run: npm install --no-package-lock"],
  },
  {
    "uv.lock": [PYTHON, "run: pip install uv && uv sync --locked"],
    "requirements-dev.txt": [PYTHON, "run: pip install -r requirements-dev.txt"],
    "requirements.txt": [PYTHON, "run: pip install -r requirements.txt pytest"],
    "pyproject.toml": [PYTHON, "run: pip install -e . pytest"],
  },
  { "go.mod": ["uses: actions/setup-go@v5\n        with:\n          go-version-file: go.mod", "run: go mod download"] },
  { "Cargo.toml": ["run: cargo fetch"] },
];

/** The usual workflow steps that install the dependencies of the project at the top of a repository. */
export const installSteps = (top: string): string[] =>
  ECOSYSTEMS.flatMap((files) => Object.entries(files).find(([name]) => existsSync(join(top, name)))?.[1] ?? []);
