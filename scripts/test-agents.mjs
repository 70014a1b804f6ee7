// Installs the coding agents at the versions in test/agents/versions.json, and runs the hooks' tests against them.
// They take about 1.5 GB, so they are kept in COUNTERFOIL_AGENTS, or else in the temporary folder.
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { readJson, root } from "./lib/workspace.mjs";

const folder = resolve(process.env.COUNTERFOIL_AGENTS ?? join(tmpdir(), `counterfoil-agents-${process.getuid()}`));
const dependencies = readJson(join(root, "test/agents/versions.json"));

function run(program, args, options) {
  const { status, error } = spawnSync(program, args, { stdio: "inherit", ...options });
  if (error) console.error(`could not start ${program}: ${error.message}`);
  if (status !== 0) process.exit(status ?? 1);
}

const isInstalled = ([name, version]) => {
  const manifest = join(folder, "node_modules", name, "package.json");
  return existsSync(manifest) && readJson(manifest).version === version;
};

if (!Object.entries(dependencies).every(isInstalled)) {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  writeFileSync(join(folder, "package.json"), JSON.stringify({ private: true, dependencies }));
  run("npm", ["install", "--prefix", folder, "--no-audit", "--no-fund"], { cwd: folder });
}
const vitest = [join(root, "node_modules/vitest/vitest.mjs"), "run", "--reporter=verbose", ...process.argv.slice(2)];
run(process.execPath, vitest, { cwd: root, env: { ...process.env, COUNTERFOIL_AGENTS: folder } });
