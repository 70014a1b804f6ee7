import { basename } from "node:path/posix";
import { isJsonObject } from "@counterfoil/core/internal";
import { argumentsOf, literalOf, nameOf, type SourceFile, type SyntaxNode } from "@counterfoil/syntax/internal";
import { parseDocument } from "../documents.js";

export const SETTINGS_FILE =
  /^(package\.json|pyproject\.toml|setup\.cfg|tox\.ini|\.?(mypy|pytest)\.ini|\.?ruff\.toml|\.flake8|\.coveragerc|\.?pylintrc|pyrightconfig\.json|[tj]sconfig.*\.json|\.eslintrc.*|biome\.jsonc?|\.oxlintrc\.json|\.(nyc|c8)rc.*|(eslint|jest|vitest|vite|nyc|xo)\.config\.\w+|\.golangci\.\w+|\.?codecov\.ya?ml|Cargo\.toml|\.pre-commit-config\.yaml|\.(eslint|prettier)ignore)$/;

/** In files that also hold other settings, the parts that configure a check. */
const CHECK_PARTS: Record<string, RegExp> = {
  "package.json": /^(jest|nyc|c8|eslintConfig|xo|tap)\b/,
  "pyproject.toml": /^tool (ruff|mypy|pyright|basedpyright|ty|pylint|coverage|flake8|bandit|pytest)\b/,
  "setup.cfg": /^(flake8|mypy|coverage|pylint|tool:pytest)\b/,
  "tox.ini": /^(flake8|coverage|pytest)\b/,
  "Cargo.toml": /^(workspace )?lints\b/,
};

function dataOf(node: SyntaxNode): unknown {
  if (node.kind === "collection") {
    if (!node.text.startsWith("{")) return node.parts.map(dataOf);
    const pairs = node.parts.filter(({ kind }) => kind === "pair");
    return Object.fromEntries(
      pairs.map(({ parts: [key, value] }) => [key && (literalOf(key) ?? key.text), value && dataOf(value)]),
    );
  }
  if (node.kind === "call" && nameOf(node) === "globalIgnores") return { ignores: argumentsOf(node).flatMap(dataOf) };
  return literalOf(node) ?? outermostData(node);
}

const outermostData = (node: SyntaxNode): unknown[] =>
  node.parts.flatMap((part) =>
    part.kind === "collection" || part.kind === "call" ? [dataOf(part)] : outermostData(part),
  );

/** Stands for an empty list of rules, which is not the same as no list. */
export const NOTHING = "nothing";

/** Each setting's values, under its keys joined by spaces. The items of a list share the list's keys. */
export type SettingValues = Map<string, string[]>;

export function settingsOf(
  path: string,
  text: string | undefined,
  source: SourceFile | undefined,
): SettingValues | undefined {
  const settings: SettingValues = new Map();
  if (text === undefined) return settings;
  const name = basename(path);
  const ignored = () => ({ ignore: text.split("\n").filter((line) => /^[^#!\s]/.test(line)) });
  const document = source
    ? outermostData(source.root)
    : name.endsWith("ignore")
      ? ignored()
      : parseDocument(path, text);
  const visit = (value: unknown, keys: string[]) => {
    const key = keys.join(" ");
    if (Array.isArray(value) && value.length === 0 && keys.at(-1) === "select") visit(NOTHING, keys);
    else if (Array.isArray(value)) for (const item of value) visit(item, keys);
    else if (isJsonObject(value)) for (const [inner, item] of Object.entries(value)) visit(item, [...keys, inner]);
    else if (CHECK_PARTS[name]?.test(key) ?? true) {
      const items = String(value)
        .split(/\s*,\s*(?![^{]*\})/)
        .map((item) => item.trim());
      settings.set(key, [...(settings.get(key) ?? []), ...items.filter(Boolean)]);
    }
  };
  visit(document, []);
  return document === undefined ? undefined : settings;
}
