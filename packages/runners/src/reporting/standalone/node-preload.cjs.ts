// Preloaded into each Node in a run. It starts a runner's hook when that runner appears, however it was started.
import Module, { createRequire } from "node:module";
import { passSwitchOn } from "../../serving/children.js";
import { NODE_LINTERS } from "../../serving/linters.js";
import { theSwitch } from "../../serving/switch.js";
import { followLaunchers } from "../launchers.js";
import { logLoads } from "../loads.js";
import { onUrlRead } from "../spying.js";
import { LAUNCH } from "../writer.js";

export type NodeHook = [module: string | null, program: string | null, script: string, imported?: string];
type Loaded = { exports: unknown; load(this: Loaded, filename: string): unknown };

const started = process.argv[1] ?? "";
if (process.env.COUNTERFOIL_NO_LINT) {
  const onlyChecksTypes = /\/(vue-)?tsc$/.test(started) && process.argv.includes("--noEmit");
  if (process.env.COUNTERFOIL_REPORTS && (NODE_LINTERS.test(started) || onlyChecksTypes)) process.exit(0);
}
if (process.env.COUNTERFOIL_REPORTS || process.env.COUNTERFOIL_NODE_REPORTS) {
  const command = [process.execPath, ...process.execArgv, ...process.argv.slice(1)];
  Reflect.set(process, LAUNCH, {
    command,
    options: process.execArgv.length,
    cwd: process.cwd(),
    env: { ...process.env },
  });
}
if (theSwitch()) passSwitchOn(__filename);

const { COUNTERFOIL_LOADS: loads, COUNTERFOIL_OWN_PACKAGES: ownPackages = "" } = process.env;
if (loads) logLoads(loads, ownPackages.split(" "));

if (process.env.COUNTERFOIL_REPORTS) {
  const hooks: NodeHook[] = JSON.parse(process.env.COUNTERFOIL_NODE_HOOKS ?? "[]");
  const start = (script: string, loaded?: Loaded | { url: string }) => createRequire(script)(script).hook(loaded);
  for (const [, program, script] of hooks) if (program && new RegExp(program).test(started)) start(script);

  const awaited = hooks.flatMap(([module, , script]) => (module ? [{ name: new RegExp(module), script }] : []));
  const prototype = Module.prototype as unknown as Loaded;
  const { load } = prototype;
  prototype.load = function (filename) {
    const result = load.call(this, filename);
    for (const { name, script } of awaited) if (name.test(filename)) start(script, this);
    return result;
  };
  onUrlRead(({ href }) => {
    for (const [, , script, imported] of hooks) if (imported && href.endsWith(imported)) start(script, { url: href });
  });
  followLaunchers(started, process.env.COUNTERFOIL_SHIMS ?? "");
}
