// Behind each launcher, with its default settings, a loosened assertion is proved weaker: so results, selection and
// mutants all work there.
import { execFileSync } from "node:child_process";
import { realpathSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { commit, lacks, lacksOverlay, sh, tempFolder, tempRepo, writeFiles } from "#support";
import { installRunners } from "../../runners/test/support.js";
import { check } from "./support.js";

const QUIET = { TURBO_TELEMETRY_DISABLED: "1", NX_NO_CLOUD: "true", YARN_ENABLE_TELEMETRY: "0", UV_OFFLINE: "1" };
for (const [name, value] of Object.entries(QUIET)) vi.stubEnv(name, value);

const node = (folder, script) => ({
  [`${folder}package.json`]: JSON.stringify({ name: "shop", version: "1.0.0", scripts: { test: script } }),
  [`${folder}fee.js`]: "exports.fee = (total) => (total >= 50 ? 0 : 5);\n",
  [`${folder}test/fee.test.js`]: `const { equal, ok } = require("node:assert");
const { it } = ${script.includes("mocha") ? "globalThis" : 'require("node:test")'};
it("fee", () => equal(require("../fee.js").fee(10), 5));\n`,
});

const workspace = (files) => ({
  "package.json": JSON.stringify({ name: "top", workspaces: ["packages/*"], packageManager: "npm@10.8.2" }),
  ...node("packages/shop/", "node --test"),
  ...files,
});

const python = (files) => ({
  "pyproject.toml":
    '[project]\nname = "shop"\nversion = "1"\nrequires-python = ">=3.9"\ndependencies = []\n[tool.poetry]\npackage-mode = false\n[tool.uv]\npackage = false\n',
  "fee.py": "def fee(total):\n    return 0 if total >= 50 else 5\n",
  "test_fee.py": `import unittest
from fee import fee
class Fee(unittest.TestCase):
    def test_fee(self):
        self.assertEqual(fee(10), 5)\n`,
  ...files,
});
const UNITTEST = "python -m unittest";

/** For each program: the command, the project, and how its user installs it. */
const LAUNCHERS = {
  turbo: ["turbo run test", workspace({ "turbo.json": '{"tasks": {"test": {}}}' }), "npm install --package-lock-only"],
  nx: ["nx run-many -t test", workspace({ "nx.json": '{"targetDefaults": {"test": {"cache": true}}}' }), ""],
  yarn: ["yarn test", { ...node("", "node --test"), "yarn.lock": "" }, "yarn install --no-immutable"],
  nyc: ["npm test", node("", "nyc mocha"), ""],
  "cross-env": ["npm test", node("", "cross-env NODE_ENV=test NODE_OPTIONS=--no-warnings mocha"), ""],
  poetry: [`poetry run ${UNITTEST}`, python({}), "poetry install"],
  uv: [`uv run ${UNITTEST}`, python({}), "uv sync"],
  tox: ["tox", python({ "tox.ini": `[testenv]\nskip_install = true\ncommands = ${UNITTEST}\n` }), ""],
  nox: [
    "nox",
    python({
      "noxfile.py": `import nox\n@nox.session\ndef tests(session):\n    session.run(*"${UNITTEST}".split())\n`,
    }),
    "",
  ],
};

for (const [program, [command, files, install]] of Object.entries(LAUNCHERS)) {
  test.skipIf(lacks(program, ...(program === "cross-env" ? ["true"] : ["--version"])))(program, async () => {
    for (const name of ["POETRY_CACHE_DIR", "UV_CACHE_DIR", "YARN_GLOBAL_FOLDER"]) vi.stubEnv(name, tempFolder());
    const ignored = "node_modules .venv .tox .nox .nx .turbo .yarn .pnp.* .nyc_output __pycache__";
    const dir = tempRepo({ ".gitignore": ignored.replaceAll(" ", "\n"), ...files });
    sh(dir, install);
    if (program !== "yarn") installRunners(dir);
    // Nx runs only the copy that the workspace has installed.
    const found = execFileSync("sh", ["-c", `command -v ${program}`], { encoding: "utf8" }).trim();
    if (program === "nx") symlinkSync(realpathSync(found).replace(/(?<=\/nx)\/.*/, ""), join(dir, "node_modules/nx"));
    commit(dir, { installed: "" });
    const [path, text] = Object.entries(files).find(([name]) => /fee\.test|test_fee/.test(name));
    writeFiles(dir, { [path]: text.replace(/equal\((.*), 5\)/, "ok($1)").replace(/Equal\((.*), 5\)/, "True($1)") });
    const { findings } = await check(dir, { command: command.split(" "), base: "HEAD", mutate: 120 });
    expect(findings.filter(({ severity }) => severity !== "info")).toMatchObject([{ code: "tests_weakened", path }]);
  });
}

test.skipIf(lacks("poetry", "--version") || lacksOverlay())(
  "plain Python finds what Poetry has installed",
  async () => {
    vi.stubEnv("POETRY_CACHE_DIR", tempFolder());
    const files = python({});
    const dir = tempRepo({ ...files, ".gitignore": "poetry.lock\n", "fee.py": `import rates\n${files["fee.py"]}` });
    sh(dir, 'poetry install && cd "$(poetry env info --path)"/lib/*/site-packages && touch rates.py');
    writeFiles(dir, { "README.md": "Fees\n" });
    expect(await check(dir, { detect: true })).toMatchObject({ status: "pass", runs: [{ exit_code: 0 }, {}] });
  },
);
