// A change adds 20 modules and their tests to a project of 300 files. Each tool plants its own mutants in those modules,
// and the time of its whole command, with nothing kept from an earlier run, is divided by their number.
import { existsSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { readJson } from "../../lib/workspace.mjs";
import { cli, figure, peakMiB, shell, time, writeFiles } from "../harness.mjs";
import { commitAll, MODULES, namesOf, writeModules } from "../tariffs.mjs";

const [OLD, ADDED] = [namesOf("old", 150), namesOf("added", 20)];
/** The peers stay here between runs, since one takes minutes to build. */
const TOOLS = join(tmpdir(), "counterfoil-bench-tools");
const IGNORED = [
  "node_modules",
  "target",
  "mutants*",
  ".fermut",
  ".coverage*",
  "__pycache__",
  ".pytest_cache",
  "reports",
];

function install(name, script) {
  const folder = join(TOOLS, name);
  if (!existsSync(`${folder}.done`))
    time({ argv: shell(`mkdir -p "${folder}" && cd "${folder}" && ${script} && touch "${folder}.done"`) });
  return folder;
}

export function checking(cwd, command, env) {
  const out = join(cwd, "../receipts");
  return {
    argv: cli("check", "--base", "main", "--mutate", "900", "--fresh", "--out", out, "--", ...command),
    cwd,
    env,
    before: () => rmSync(out, { recursive: true, force: true }),
    count() {
      const { experiments } = readJson(
        join(
          out,
          readdirSync(out).find((name) => name.endsWith(".json")),
        ),
      ).extensions;
      if (!experiments.complete) throw new Error(`the check in ${cwd} did not finish`);
      return experiments.tried;
    },
  };
}

/** Each task has a `count` of the mutants that its last run tried. One run is long enough to time. */
export function comparePerMutant(runner, ours, peers, atMost) {
  const tasks = [ours, ...Object.values(peers)];
  const [own, ...theirs] = tasks
    .map((task) => time(task))
    .map((ms, at) => ({
      each: ms / tasks[at].count(),
      count: tasks[at].count(),
    }));
  const detail = [own, ...theirs]
    .map(({ each, count }) => `${each.toFixed(0)} ms for each of ${count}`)
    .join(", against ");
  const ratio = own.each / Math.min(...theirs.map(({ each }) => each));
  figure(`check --mutate with ${runner} / ${Object.keys(peers).join(" or ")}, for each mutant`, ratio, "×", {
    atMost,
    detail,
  });
}

export function layOut(cwd, runner, filesFor) {
  writeFiles(cwd, { ".gitignore": IGNORED.join("\n"), ...filesFor(OLD) });
  writeModules(cwd, runner, OLD);
  commitAll(cwd);
  writeFiles(cwd, filesFor([...OLD, ...ADDED]));
  writeModules(cwd, runner, ADDED);
}

function withStryker(cwd, runner, version, ...args) {
  const packages = `@stryker-mutator/core@9.0.1 @stryker-mutator/${runner}-runner@9.0.1 ${runner}@${version}`;
  const tools = install(runner, `echo {} > package.json && npm install --no-audit --no-fund ${packages}`);
  layOut(cwd, runner, () => ({
    "package.json": JSON.stringify({ type: runner === "vitest" ? "module" : "commonjs" }),
    "stryker.conf.json": JSON.stringify({ testRunner: runner, mutate: ["src/added*.js"], reporters: ["json"] }),
  }));
  time({ argv: ["cp", "-a", join(tools, "node_modules"), cwd] });
  const count = () =>
    Object.values(readJson(join(cwd, "reports/mutation/mutation.json")).files).flatMap(({ mutants }) => mutants).length;
  const stryker = { argv: ["node_modules/.bin/stryker", "run"], cwd, count };
  comparePerMutant(runner, checking(cwd, [`node_modules/.bin/${runner}`, ...args]), { StrykerJS: stryker }, 0.7);
}

function withPython(cwd) {
  const tools = install(
    "python",
    "python3 -m venv . && bin/pip install -q mutmut==3.10.0 fermut==0.6.1 pytest pytest-cov",
  );
  const env = { PATH: `${tools}/bin:${process.env.PATH}`, VIRTUAL_ENV: tools };
  const settings =
    '[tool.pytest.ini_options]\npythonpath = ["."]\ntestpaths = ["tests"]\n[tool.mutmut]\nsource_paths = ["shop"]\nonly_mutate = ["shop/added*"]\n';
  layOut(cwd, "pytest", () => ({ "shop/__init__.py": "", "pyproject.toml": settings }));
  const afresh = () => time({ argv: shell("rm -rf mutants .fermut .coverage*"), cwd });
  let mutated = 0;
  const mutmut = { argv: ["mutmut", "run"], cwd, env, before: afresh, count: () => mutated };
  const fermut = {
    argv: shell("fermut coverage && fermut run shop --tests tests --exclude 'old*' --no-fail --json ../fermut.json"),
    cwd,
    env,
    before() {
      const results = ADDED.map((name) => readJson(join(cwd, `mutants/shop/${name}.py.meta`)).exit_code_by_key);
      mutated = results.flatMap(Object.keys).length;
      afresh();
    },
    count: () => readJson(join(cwd, "../fermut.json")).outcomes.filter(({ status }) => status !== "skipped").length,
  };
  comparePerMutant("pytest", checking(cwd, ["pytest", "-q"], env), { mutmut, fermut }, 1);
}

function withCargo(cwd) {
  const tools = install("cargo", "cargo install -q --locked --root . cargo-mutants@25.3.1");
  layOut(cwd, "cargo", (names) => ({
    "Cargo.toml": '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n',
    "Cargo.lock": 'version = 4\n\n[[package]]\nname = "shop"\nversion = "0.1.0"\n',
    "src/lib.rs": names.map((name) => `pub mod ${name};\n`).join(""),
    "tests/all/main.rs": names.map((name) => `mod ${name};\n`).join(""),
  }));
  // It builds for each mutant, so a tenth of its mutants will do. It exits with 2 since some survive.
  const mutants = {
    argv: shell(`"${tools}/bin/cargo-mutants" mutants --jobs 2 --file 'src/added[01].rs' || [ $? = 2 ]`),
    cwd,
    count: () => readJson(join(cwd, "mutants.out/outcomes.json")).total_mutants,
  };
  comparePerMutant("cargo", checking(cwd, ["cargo", "test", "--offline"]), { "cargo-mutants": mutants }, 0.3);
}

/** One test is reworded, in a project of 300 files and in one of 3,000. */
function withTenTimesTheFiles(scratch) {
  const tools = install("mocha", "true");
  const [small, large] = [150, 1500].map((modules) => {
    const cwd = join(scratch, `modules${modules}`);
    writeFiles(cwd, { ".gitignore": "node_modules\n", "package.json": "{}" });
    writeModules(cwd, "mocha", namesOf("old", modules));
    commitAll(cwd);
    const path = "test/old0.test.js";
    writeFiles(cwd, { [path]: MODULES.mocha("old0", 0)[path].replaceAll("strictEqual", "deepStrictEqual") });
    const task = checking(cwd, [join(tools, "node_modules/.bin/mocha")]);
    return { memory: peakMiB(task), tried: task.count() };
  });
  figure("mutants tried with ten times the files", large.tried / small.tried, "×", {
    atMost: 1,
    detail: `${large.tried} against ${small.tried}`,
  });
  figure("peak memory of that check", large.memory, " MiB", { atMost: 400 });
}

export default function (scratch) {
  withStryker(join(scratch, "mocha"), "mocha", "11.7.1");
  withTenTimesTheFiles(scratch);
  withStryker(join(scratch, "jest"), "jest", "29.7.0");
  withStryker(join(scratch, "vitest"), "vitest", "3.2.4", "run");
  withPython(join(scratch, "pytest"));
  withCargo(join(scratch, "cargo"));
}
