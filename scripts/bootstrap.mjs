// What the root's npm scripts call. It needs only node and npm: pnpm comes through npx, at the pinned version.
import { spawnSync } from "node:child_process";
import { lstatSync, mkdirSync, readdirSync, realpathSync, statSync, unlinkSync } from "node:fs";
import { join } from "node:path";
import { packages, readJson, root } from "./lib/workspace.mjs";

const [goal, ...args] = process.argv.slice(2);
const manifest = readJson(join(root, "package.json"));

// An outer `npm install -g` or `npx` would otherwise steer the inner npx too.
const STEERING = /^npm_config_(global|prefix|location|package|call|omit)$/i;
const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !STEERING.test(name)));

function run(program, programArgs, options) {
  const { status, error } = spawnSync(program, programArgs, { cwd: root, env, stdio: "inherit", ...options });
  if (error) console.error(`could not start ${program}: ${error.message}`);
  if (status !== 0) process.exit(status ?? 1);
}

const toStderr = { stdio: ["ignore", 2, 2] };
const node = (script, scriptArgs = [], options = toStderr) =>
  run(process.execPath, [join(root, script), ...scriptArgs], options);

function installAndBuild() {
  const flags = ["--frozen-lockfile", "--prod=false", "--config.confirmModulesPurge=false", "--loglevel=error"];
  run("npx", ["--yes", manifest.packageManager, "install", ...flags], toStderr);
  node("scripts/generate.mjs");
  node("scripts/build-cli.mjs");
}

/** Whether the CLI was built after the last edit to anything that goes into it. */
function isBuilt() {
  const changedAt = (path) => statSync(join(root, path), { throwIfNoEntry: false })?.ctimeMs ?? 0;
  const folders = [
    "schemas",
    "scripts",
    ...packages.flatMap(({ name }) => [`packages/${name}/src`, `packages/${name}/assets`]),
  ];
  const within = (folder) => (changedAt(folder) ? readdirSync(join(root, folder), { recursive: true }) : []);
  const inputs = folders.flatMap((folder) => [folder, ...within(folder).map((name) => join(folder, name))]);
  const builtAt = changedAt("packages/cli/dist/THIRD-PARTY-LICENCES.txt");
  return ["pnpm-lock.yaml", "packages/cli/package.json", ...inputs].every((path) => changedAt(path) < builtAt);
}

/** `npm install -g git+URL` links the global folder to this temporary clone, then deletes the clone. */
function repairGlobalLink() {
  const prefix = process.env.npm_config_global_prefix;
  if (!prefix || !process.env._PACOTE_NO_PREPARE_) return;
  const link = join(prefix, "lib/node_modules", manifest.name);
  if (!lstatSync(link, { throwIfNoEntry: false })?.isSymbolicLink()) return;
  if (realpathSync(link) !== realpathSync(root)) return;
  unlinkSync(link);
  mkdirSync(link);
}

const goals = {
  prepare() {
    if (process.env.npm_config_user_agent?.startsWith("pnpm")) return;
    repairGlobalLink();
    // A git install prepares twice; once is enough.
    if (!process.env._PACOTE_NO_PREPARE_) installAndBuild();
  },
  start() {
    if (!isBuilt()) installAndBuild();
    if (args.length === 0) node("scripts/demo.mjs", [], {});
    else node(manifest.bin.counterfoil, args, { cwd: process.env.INIT_CWD ?? root });
  },
  test() {
    installAndBuild();
    node("node_modules/vitest/vitest.mjs", ["run", ...args], {});
  },
  "test-agents"() {
    installAndBuild();
    node("scripts/test-agents.mjs", args, {});
  },
  build() {
    installAndBuild();
    node("scripts/build-libraries.mjs");
  },
  release() {
    goals.build();
    node("scripts/pack.mjs", [], {});
  },
  bench() {
    installAndBuild();
    node("scripts/bench/index.mjs", args, {});
  },
};

goals[goal]();
