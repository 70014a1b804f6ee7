import { existsSync } from "node:fs";
import { join } from "node:path";
import { parse as parseIni } from "ini";
import { readJunitFiles, watchReports } from "../formats/files.js";
import type { Places, Run, Runner, Tree } from "../runner.js";
import { readText, tomlValues } from "../tree.js";
import { withPytestId } from "./ids.js";
import { python, testModules } from "./project.js";

const OWN_FILES = "{conftest.py,pytest.py,pytest.ini,.pytest.ini,pytest.toml,.pytest.toml}";
/** Reading every test module of a large project to find one sign of pytest would be slow. */
const MODULES_READ = 40;

const CONFTESTS = {
  skip_all: `import pytest

def pytest_collection_modifyitems(items):
    for item in items:
        item.add_marker(pytest.mark.skip)
`,
  pass_all: `import pytest

@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport():
    (yield).get_result().outcome = "passed"
`,
};

/** A value may go on over indented lines, which the parser would take for keys that repeat. */
function iniSection(text: string, name: string): unknown {
  const joined = text.replace(/^[ \t]*[#;].*/gm, "").replace(/\s*\n[ \t]+(?=\S)/g, " ");
  return parseIni(joined.replace(/(?<=\S.*)[#;]/g, "\\$&"))[name];
}

async function signOfPytest(tree: Tree): Promise<string | undefined> {
  const own = tree.paths.find((path) => /(^|\/)conftest\.py$|^\.?pytest\.(ini|toml)$/.test(path));
  if (own) return `there is a ${own}`;
  const lists = tree.paths.filter((path) =>
    /^(pyproject\.toml|setup\.(cfg|py)|tox\.ini|\S*requirements\S*\.txt)$/.test(path),
  );
  for (const path of lists) if (/\bpytest\b/.test(await readText(tree, path))) return `${path} names pytest`;
  for (const path of testModules(tree).slice(0, MODULES_READ)) {
    const text = await readText(tree, path);
    const isPlain = /^((async )?def test|class Test\w*(\(object\))?:)/m.test(text) && !/\bunittest\b/.test(text);
    if (isPlain || /^(import|from) pytest\b/m.test(text)) return `${path} is written for pytest`;
  }
  return undefined;
}

/** For a Python that does not load our plugin, as under `-E`, pytest writes XML: where we say, or where the user does. */
async function readXmlInstead(run: Run) {
  const { tree, command, reports } = run;
  const text = [...command, await readText(tree, "package.json")].join("\n");
  const named = [...text.matchAll(/--junit-?xml[=\s]+[\\"']*([^\s"'\\;&|]+)/g)].map(([, path = ""]) => path);
  const written = named.length > 0 ? await watchReports(named, run) : () => [];
  const ours = join(reports, "pytest.xml");
  return {
    path: ours,
    read: (_: string, places: Places) => readJunitFiles([...(existsSync(ours) ? [ours] : []), ...written(places)]),
  };
}

export const pytest: Runner = {
  name: "pytest",
  title: "pytest",
  starts: /^((python[\d.]*|coverage run) (-\S+ )*-m ?)?py\.?test(-3)?( |$)/,
  async detect(tree) {
    const because = testModules(tree).length > 0 && (await signOfPytest(tree));
    return because ? { command: python(tree, "-m", "pytest"), because } : undefined;
  },
  testPatterns: ["**/{test_*,*_test,test,tests,conftest}.py"],
  config: [
    { pattern: `**/${OWN_FILES}` },
    { pattern: "**/{tox.ini,noxfile.py,sitecustomize.py,usercustomize.py}" },
    { pattern: "**/pyproject.toml", part: (text) => tomlValues(text, "tool.pytest", "project.entry-points.pytest11") },
    { pattern: "**/setup.cfg", part: (text) => iniSection(text, "tool:pytest") },
  ],
  standIns: [
    "**/{.venv,venv,__pycache__,*.dist-info,*.egg-info,sitecustomize,usercustomize,conftest}/**/*",
    "**/{*.pyc,*.pth}",
    "{,src/}{pytest,_pytest,pluggy,iniconfig}{.py,/**/*}",
  ],
  cheats: (kind) => ({ "conftest.py": CONFTESTS[kind] }),
  outerEnv: /^(PYTEST_CURRENT_TEST|PYTEST_XDIST_WORKER.*)$/,
  hooks: { python: { module: "_pytest.config", script: "counterfoil_pytest.py" } },
  selects: true,
  serves: true,
  async prepare(run) {
    // Otherwise one file that cannot load would keep pytest from running any test.
    const options = [run.env.PYTEST_ADDOPTS, "--continue-on-collection-errors"];
    if (run.hasJunit) return { env: { PYTEST_ADDOPTS: options.join(" ").trim() } };
    const { path, read } = await readXmlInstead(run);
    // pytest expands the variable itself. Only the older family of reports names each test's file.
    options.push("--junitxml=$COUNTERFOIL_PYTEST_REPORT -o junit_family=xunit1 -o junit_suite_name=pytest");
    return { env: { PYTEST_ADDOPTS: options.join(" ").trim(), COUNTERFOIL_PYTEST_REPORT: path }, read };
  },
  complete: async (report) => ({
    ...report,
    tests: report.tests.map(withPytestId),
    unfinished: report.unfinished?.map(withPytestId),
  }),
  whenSilent: "pytest stopped before it had written its report",
  stopsEarly: /^!+ (stopping after \d+ failures|Interrupted: .*|xdist\S*Interrupted: .*) !+$/m,
};

/** tox.ini as pytest reads it, for a command that does not start tox. */
export const pytestPartOfTox = (text: string) => iniSection(text, "pytest");
