// Each agent can skip a project's hooks without a word. These read the settings by which it decides.
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { canonicalJson, isJsonObject, realLocation, relativeInside, sha256Hex } from "@counterfoil/core/internal";
import { parse as parseToml } from "smol-toml";
import { type Agent, PROTOCOLS } from "./agents.js";
import { settingsTextOf } from "./save.js";
import { type InstalledHook, Settings } from "./settings.js";

const at = (value: unknown, ...keys: string[]) =>
  keys.reduce((inner, key) => (isJsonObject(inner) ? inner[key] : undefined), value);

const geminiHome = () => join(process.env.GEMINI_CLI_HOME || homedir(), ".gemini");

/** The setting that switches all of an agent's hooks off, if there is one. The first file that has it decides. */
export function switchedOffBy(agent: Agent, project: string): string | undefined {
  const first = (files: string[], keys: string[], off: boolean) => {
    const valueIn = (file: string) =>
      at(new Settings(file.startsWith("/") ? file : join(project, file)).value, ...keys);
    const file = files.find((each) => valueIn(each) !== undefined);
    return file && valueIn(file) === off ? `${file} sets ${keys.join(".")}${off ? "" : " to false"}` : undefined;
  };
  const { settingsFile } = PROTOCOLS[agent];
  if (agent === "gemini")
    return first([settingsFile, join(geminiHome(), "settings.json")], ["hooksConfig", "enabled"], false);
  const usersOwn = join(process.env.CLAUDE_CONFIG_DIR || join(homedir(), ".claude"), "settings.json");
  const files = [".claude/settings.local.json", settingsFile, usersOwn];
  return agent === "claude" ? first(files, ["disableAllHooks"], true) : undefined;
}

export function trustWarnings(agent: Agent, project: string, settings: Settings): string[] {
  try {
    return agent === "codex" ? codexWarnings(project, settings) : agent === "gemini" ? geminiWarnings(project) : [];
  } catch (error) {
    return [`could not tell whether the hooks are trusted: ${String(error).split("\n")[0]}`];
  }
}

function codexWarnings(project: string, settings: Settings): string[] {
  const path = join(process.env.CODEX_HOME || join(homedir(), ".codex"), "config.toml");
  const config = parseToml(settingsTextOf(path) ?? "");
  const untrusted = settings.installed("codex").filter((hook) => {
    const name = hook.event.replace(/\B[A-Z]/g, "_$&").toLowerCase();
    const state = at(
      config,
      "hooks",
      "state",
      [join(project, PROTOCOLS.codex.settingsFile), name, ...hook.position].join(":"),
    );
    return at(state, "enabled") === false || at(state, "trusted_hash") !== codexHash(name, hook, settings);
  });
  const events = untrusted.map(({ event }) => event).join(", ");
  return events
    ? [`not trusted as they now stand, so Codex skips them: ${events}; trust them with /hooks in Codex`]
    : [];
}

/** Codex trusts a hook by this digest, so an edited one is untrusted again. */
function codexHash(event_name: string, { event, command, timeout, position }: InstalledHook, { hooks }: Settings) {
  const groups = hooks[event];
  const matcher = Array.isArray(groups) ? at(groups[position[0]], "matcher") : undefined;
  const { limits, events, time } = PROTOCOLS.codex;
  const seconds = Math.min(timeout ?? time.default, limits?.[events[event] ?? "stop"] ?? Number.POSITIVE_INFINITY);
  const handler = { type: "command", command, timeout: seconds, async: false };
  return `sha256:${sha256Hex(canonicalJson({ event_name, ...(matcher ? { matcher } : {}), hooks: [handler] }))}`;
}

function geminiWarnings(project: string): string[] {
  const settings = new Settings(join(geminiHome(), "settings.json")).value;
  if (at(settings, "security", "folderTrust", "enabled") === false) return [];
  if (process.env.GEMINI_CLI_TRUST_WORKSPACE === "true") return [];
  const rules = new Settings(process.env.GEMINI_CLI_TRUSTED_FOLDERS_PATH || join(geminiHome(), "trustedFolders.json"))
    .value;
  const [closest] = Object.keys(rules)
    .filter(
      (path) =>
        relativeInside(realLocation(rules[path] === "TRUST_PARENT" ? dirname(path) : path), project) !== undefined,
    )
    .sort((a, b) => b.length - a.length);
  const isTrusted = closest !== undefined && rules[closest] !== "DO_NOT_TRUST";
  return isTrusted ? [] : ["the folder is not trusted, so Gemini CLI skips them; start it there, and trust the folder"];
}
