import { existsSync, lstatSync, mkdirSync, readdirSync, readFileSync, rmdirSync, rmSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { CounterfoilError, clearDraft, couldNot, errorCode, replaceFile, UsageError } from "@counterfoil/core";
import { type Agent, PROTOCOLS, TIMEOUT_SECONDS } from "./agents.js";
import { hookCommands } from "./launcher.js";
import { Settings } from "./settings.js";

export interface SettingsEdit {
  ok: true;
  /** The agent's settings file. */
  path: string;
  changed: boolean;
  dry_run: boolean;
  /** The file as it now is, or would be. Null if nothing is left of it. */
  text: string | null;
  notes: string[];
}

export interface InstallOptions {
  /** The project. Default: the current folder. */
  dir?: string;
  dryRun?: boolean;
  /** The shell words that start Counterfoil. Default: the project's own copy, else the one on PATH, else `self`. */
  command?: string;
  /** The path of the CLI's script. */
  self?: string;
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
  const notes = [warning, afterInstall].filter((note) => note !== undefined);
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
  const text = isWanted ? readFileSync(new URL(`../assets/${plugin.asset}`, import.meta.url), "utf8") : undefined;
  return save(path, existsSync(path) ? readFileSync(path, "utf8") : undefined, text, dryRun, []).changed;
}

function settingsPath(dir: string, file: string): string {
  requireFolder(dir);
  return join(dir, file);
}

export function requireFolder(dir: string): void {
  if (statSync(dir, { throwIfNoEntry: false })?.isDirectory()) return;
  throw new CounterfoilError("file_not_found", `there is no folder ${dir}`);
}

function removeOurs(settings: Settings, agent: Agent): void {
  for (let hook = settings.installed(agent)[0]; hook; hook = settings.installed(agent)[0]) {
    const entries = settings.hooks[hook.event];
    const isOnly = hook.at.length === 3 && Array.isArray(entries) && entries.length === 1;
    settings.set(isOnly ? ["hooks", hook.event] : hook.at, undefined);
  }
}

function save(path: string, before: string | undefined, text: string | undefined, dryRun: boolean, notes: string[]) {
  const changed = text !== before;
  try {
    if (!dryRun) clearDraft(path);
    if (changed && !dryRun && text !== undefined) {
      mkdirSync(dirname(path), { recursive: true });
      replaceFile(path, existsSync(path) ? encodeLike(readFileSync(path), text) : text);
    } else if (changed && !dryRun) {
      rmSync(path);
      removeEmptyFolders(dirname(path));
    }
  } catch (error) {
    const failure = couldNot(`write ${path}`, error);
    if (errorCode(error) !== "attributes_not_kept") throw failure;
    throw new CounterfoilError(failure.code, `${path} was left as it is: ${failure.message}`);
  }
  return { ok: true, path, changed, dry_run: dryRun, text: text ?? null, notes } as const;
}

/** In the encoding, and with the byte order mark, that the file had. */
function encodeLike(original: Buffer, text: string): Buffer {
  const marked = `\ufeff${text}`;
  const forms = [Buffer.from(marked), Buffer.from(marked, "utf16le"), Buffer.from(marked, "utf16le").swap16()];
  return forms.find((form) => original.subarray(0, 2).equals(form.subarray(0, 2))) ?? Buffer.from(text);
}

/** Up to the agent's own folder, whose name begins with a dot. */
function removeEmptyFolders(folder: string): void {
  if (readdirSync(folder).length > 0 || !lstatSync(folder).isDirectory()) return;
  rmdirSync(folder);
  if (!basename(folder).startsWith(".")) removeEmptyFolders(dirname(folder));
}
