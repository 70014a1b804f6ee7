import { basename } from "node:path/posix";
import { isJsonObject } from "@counterfoil/core/internal";
import { parse as parseIni } from "ini";
import { parse as parseJsonc } from "jsonc-parser";
import { parse as parseToml } from "smol-toml";
import { parse as parseYaml } from "yaml";

/** Python's INI files continue a value on indented lines. */
const joinContinued = (text: string) => text.replace(/^[ \t]*[#;].*\n?/gm, "").replace(/\r?\n[ \t]+(?=\S)/g, ", ");

/** A file of settings as data. Undefined for one that does not parse, which its own tool will refuse. */
export function parseDocument(path: string, text: string): unknown {
  const name = basename(path);
  try {
    if (name.endsWith(".toml") || name === "Pipfile") return parseToml(text);
    if (/\.(ini|cfg)$|^\.?(flake8|coveragerc|pylintrc)$/.test(name)) return parseIni(joinContinued(text));
    if (/\.jsonc?$/.test(name) || /^\s*[{/]/.test(text)) return parseJsonc(text, [], { allowTrailingComma: true });
    return parseYaml(text, { logLevel: "silent", merge: true, uniqueKeys: false });
  } catch {
    return undefined;
  }
}

export const entriesOf = (value: unknown): [string, unknown][] => (isJsonObject(value) ? Object.entries(value) : []);

export const listOf = (value: unknown): unknown[] => (value === undefined || value === null ? [] : [value].flat());

export const valueAt = (value: unknown, ...keys: string[]): unknown =>
  keys.reduce((inner, key) => (isJsonObject(inner) ? inner[key] : undefined), value);

/** The first line that holds each of the words in turn, as a place to point at. */
export function lineWith(text: string, ...words: string[]): number {
  const offset = words.reduce((from, word) => Math.max(from, text.indexOf(word, from)), 0);
  return text.slice(0, offset).split("\n").length;
}
