// A test may give a child process an environment of its own. Switched code there still needs our hooks.
import childProcess from "node:child_process";
import { syncBuiltinESMExports } from "node:module";
import { onSpawn } from "../reporting/spawning.js";

const LISTS = { NODE_OPTIONS: " ", PYTHONPATH: ":" };

export function passSwitchOn(preload: string): void {
  const { COUNTERFOIL_SWITCH, COUNTERFOIL_PYTHON_START, COUNTERFOIL_PYTHON_PATH = "" } = process.env;
  const ours = { NODE_OPTIONS: `--require=${JSON.stringify(preload)}`, PYTHONPATH: COUNTERFOIL_PYTHON_PATH };
  const completed = (env: NodeJS.ProcessEnv) => {
    const lists = Object.entries(LISTS).map(([name, between]) => {
      const [theirs = "", own] = [env[name], ours[name as keyof typeof ours]];
      return [name, theirs.includes(own) ? theirs : [own, theirs].filter(Boolean).join(between)];
    });
    return { ...env, COUNTERFOIL_SWITCH, COUNTERFOIL_PYTHON_START, ...Object.fromEntries(lists) };
  };
  onSpawn((child) => {
    const env = Object.fromEntries(child.envPairs.map((pair) => pair.split(/=(.*)/s, 2)));
    child.envPairs = Object.entries(completed(env)).map((pair) => pair.join("="));
  });
  for (const name of ["spawnSync", "execSync", "execFileSync"] as const) {
    const original = childProcess[name];
    const withEnv = (each: unknown) =>
      Object(each).env ? { ...Object(each), env: completed(Object(each).env) } : each;
    Reflect.set(childProcess, name, (...args: unknown[]) => Reflect.apply(original, childProcess, args.map(withEnv)));
  }
  syncBuiltinESMExports();
}
