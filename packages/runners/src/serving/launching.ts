import { scriptPath } from "../assets.js";
import { runnerNamed } from "../registry.js";
import type { Environment } from "../runner.js";
import type { Launch } from "./protocol.js";

/** These make nyc, c8 and pytest-cov measure each process. */
const COVERAGE = /^(NODE_V8_COVERAGE|NYC_\w+|NODE_PRELOAD_\w+|COV_CORE_\w+|COVERAGE_PROCESS_START)$/;

export function withoutCoverage(env: Environment): Environment {
  return Object.fromEntries(Object.entries(env).filter(([name]) => !COVERAGE.test(name)));
}

/** What to start so that a runner, which was started like this, answers requests. */
export function serverFor(runner: string, launch: Launch): Launch {
  const { serves = "restart-server.mjs" } = runnerNamed(runner) ?? {};
  const env = { ...launch.env, COUNTERFOIL_SERVE: runner };
  if (serves === true) return { ...launch, env };
  const own = { COUNTERFOIL_LAUNCH: JSON.stringify(launch), NODE_OPTIONS: undefined };
  return { command: [process.execPath, scriptPath(serves)], cwd: launch.cwd, env: { ...env, ...own } };
}
