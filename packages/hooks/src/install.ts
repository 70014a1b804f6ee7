import { lstatSync } from "node:fs";
import { join } from "node:path";
import { CounterfoilError, UsageError } from "@counterfoil/core/internal";
import { type Agent, PROTOCOLS, TIMEOUT_SECONDS } from "./agents.js";
import { assetText } from "./assets.js";
import { hookCommands } from "./launcher.js";
import { requireFolder, type SettingsEdit, save, textOf } from "./save.js";
import { Settings } from "./settings.js";
import { amendConfig } from "./setup/config.js";

export interface InstallOptions {
  /** The project. Default: the current folder. */
  dir?: string;
  dryRun?: boolean;
  /** The shell words that start Counterfoil. Default: the project's own copy, else the one on PATH, else `self`. */
  command?: string;
  /** The path of the CLI's script. */
  self?: string;
  /** Also sets `check-turns` in counterfoil.json. */
  check?: boolean;
}

/** Adds our hooks to an agent's project settings, and keeps all else there. */
export function installHooks(agent: Agent, { dir = ".", dryRun = false, ...how }: InstallOptions = {}): SettingsEdit {
  const { settingsFile, events, matchers, limits, time, entry, afterInstall, settingsVersion } = PROTOCOLS[agent];
  const { commandAt, warning } =
    how.command === undefined
      ? hookCommands(agent, dir, how.self)
      : { commandAt: () => `${how.command} hook ${agent}`, warning: undefined };
  if (!(how.command ?? commandAt("stop")).includes("counterfoil")) {
    throw new UsageError("usage", 'the command must hold the word "counterfoil", by which the hooks are found again');
  }
  const path = settingsPath(dir, settingsFile);
  const settings = new Settings(path);
  const installed = settings.installed(agent).map((hook) => `${hook.event} ${hook.command}`);
  const wanted = Object.entries(events).map(([event, moment]) => `${event} ${commandAt(moment)}`);
  if (String(installed.sort()) !== String(wanted.sort())) {
    removeOurs(settings, agent);
    if (settingsVersion && settings.value.version === undefined) settings.set(["version"], settingsVersion);
    for (const [event, moment] of Object.entries(events)) {
      if (event in settings.hooks && !Array.isArray(settings.hooks[event])) {
        throw new CounterfoilError("invalid_settings", `${path}: hooks.${event} must be a list. It was not changed`);
      }
      const timeout = Math.round((limits?.[moment] ?? TIMEOUT_SECONDS) / time.unit);
      settings.set(["hooks", event, -1], entry(commandAt(moment), matchers?.[moment], timeout));
    }
  }
  const config = how.check ? amendConfig(dir, { "check-turns": true }, dryRun) : undefined;
  const checking = config?.changed ? `${dryRun ? "would set" : "set"} "check-turns" in ${config.path}` : undefined;
  const notes = [checking, warning, afterInstall].filter((note) => note !== undefined);
  const edit = save(path, settings.original, settings.text, dryRun, notes);
  return { ...edit, changed: savePlugin(agent, dir, true, dryRun) || edit.changed };
}

/** Takes our hooks out again, and with them whatever held nothing else. */
export function uninstallHooks(
  agent: Agent,
  { dir = ".", dryRun = false }: Pick<InstallOptions, "dir" | "dryRun"> = {},
): SettingsEdit {
  const path = settingsPath(dir, PROTOCOLS[agent].settingsFile);
  const settings = new Settings(path);
  if (settings.installed(agent).length === 0) return save(path, settings.original, settings.original, dryRun, []);
  savePlugin(agent, dir, false, dryRun);
  removeOurs(settings, agent);
  const isBare = /^\{("hooks":\{\})?,?("version":1)?,?("hooks":\{\})?\}$/.test(settings.text.replace(/\s/g, ""));
  const goes = isBare && !lstatSync(path).isSymbolicLink();
  if (Object.keys(settings.hooks).length === 0) settings.set(["hooks"], undefined);
  return save(path, settings.original, goes ? undefined : settings.text, dryRun, []);
}

/** Whether that changes anything. */
function savePlugin(agent: Agent, dir: string, isWanted: boolean, dryRun: boolean): boolean {
  const { plugin } = PROTOCOLS[agent];
  if (!plugin) return false;
  const path = join(dir, plugin.path);
  const text = isWanted ? assetText(plugin.asset) : undefined;
  return save(path, textOf(path), text, dryRun, []).changed;
}

function settingsPath(dir: string, file: string): string {
  requireFolder(dir);
  return join(dir, file);
}

function removeOurs(settings: Settings, agent: Agent): void {
  for (let hook = settings.installed(agent)[0]; hook; hook = settings.installed(agent)[0]) {
    const entries = settings.hooks[hook.event];
    const isOnly = hook.at.length === 3 && Array.isArray(entries) && entries.length === 1;
    settings.set(isOnly ? ["hooks", hook.event] : hook.at, undefined);
  }
}
