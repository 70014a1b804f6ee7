import { decodeText, sha256Hex } from "@counterfoil/core/internal";
import ignore, { type Ignore } from "ignore";
import { baseName } from "./names.js";

export const NEVER_SOURCE = new Set([".git", "node_modules", ".venv", "__pycache__"]);
const AS_GIT_DOES = { ignorecase: false, allowRelativePaths: true };

/** What the tree's own `.gitignore` files say about one folder. */
export interface SourceRules {
  /** Equal keys mean equal rules. */
  key: string;
  /** The innermost file first, since it has the last word. */
  levels: { prefixLength: number; rules: Ignore }[];
}

export const NO_RULES: SourceRules = { key: "", levels: [] };

export function withIgnoreFile(outer: SourceRules, folder: string, bytes: Buffer): SourceRules {
  const level = {
    prefixLength: folder === "" ? 0 : folder.length + 1,
    rules: ignore(AS_GIT_DOES).add(decodeText(bytes)),
  };
  return { key: sha256Hex(`${outer.key}${level.prefixLength}:${sha256Hex(bytes)}`), levels: [level, ...outer.levels] };
}

/** A folder's `path` ends in "/". */
export function isSource({ levels }: SourceRules, name: string, path: string): boolean {
  if (NEVER_SOURCE.has(name)) return false;
  for (const { prefixLength, rules } of levels) {
    const { ignored, unignored } = rules.test(path.slice(prefixLength));
    if (ignored || unignored) return unignored;
  }
  return true;
}

/** The rules inside a subfolder, or undefined if it is no part of the source. */
export function rulesWithin(outer: SourceRules, path: string): SourceRules | undefined {
  if (!isSource(outer, baseName(path), `${path}/`)) return undefined;
  // An inner file may take back a folder that an outer one excludes; the outer must not then exclude its files.
  const levels = outer.levels.map(({ prefixLength, rules }) => {
    const folder = `${path.slice(prefixLength)}/`;
    if (!rules.ignores(folder)) return { prefixLength, rules };
    return {
      prefixLength,
      rules: ignore(AS_GIT_DOES)
        .add(rules)
        .add(`!/${folder.replace(/[*?[\]\\]/g, "\\$&")}`),
    };
  });
  return { key: outer.key, levels };
}
