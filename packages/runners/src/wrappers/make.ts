export const MAKEFILES = ["GNUmakefile", "makefile", "Makefile"];

const RULE = /^([^\s:=#][^:=\n]*?)\s*::?(?!=)([^\n;]*)(?:;(.*))?((?:\n+(?:\t|#).*)*)/gm;
const ASSIGNMENT = /^(?:export\s+|override\s+)?([\w.-]+)\s*(?:[:?+!]|::)?=\s*(.*)/gm;
const REFERENCE = /\$(?:\(([\w.-]+)\)|\{([\w.-]+)\})/g;

export interface Makefile {
  /** The recipes that these targets lead to or, if none is named, that the first rule does. Variables are filled in. */
  recipes(targets: readonly string[]): string;
  has(target: string): boolean;
  includes: string[];
  /** Exported variables and special targets, which bear on every recipe. */
  globals: string[];
}

export function readMakefile(source: string): Makefile {
  const text = source.replaceAll("\r", "").replace(/\\\n\s*/g, " ");
  const variables = new Map([["MAKE", "make"]]);
  for (const [line, name = "", value = ""] of text.matchAll(ASSIGNMENT)) {
    variables.set(name, line.includes("+=") ? `${variables.get(name) ?? ""} ${value.trim()}` : value.trim());
  }
  const expand = (words: string, depth = 0): string =>
    words.replace(REFERENCE, (_, round, curly) => {
      const value = variables.get(round ?? curly);
      return value === undefined || depth > 4 || words.length > 10_000
        ? `$${round ?? curly}`
        : expand(value, depth + 1);
    });
  const wordsOf = (list: string) =>
    expand(list.replace(/#.*/, ""))
      .split(/[\s|]+/)
      .filter(Boolean);
  const rules = [...text.matchAll(RULE)]
    .map(([, targets = "", needs = "", inline = "", body = ""]) => ({
      targets: wordsOf(targets),
      needs: wordsOf(needs),
      recipe: expand(`${inline}${body}`)
        .replace(/^\s*#.*|[ \t]+$/gm, "")
        .replace(/^\t[ \t@+]*/gm, "")
        .replaceAll("$$", "$")
        .trim(),
    }))
    .filter(({ targets }) => !targets[0]?.startsWith("."));
  const named = (names: readonly string[]) => rules.filter(({ targets }) => targets.some((one) => names.includes(one)));
  return {
    recipes(targets) {
      const reached = new Set(named(targets).length > 0 ? named(targets) : rules.slice(0, 1));
      for (const { needs } of reached) for (const rule of named(needs)) reached.add(rule);
      return [...reached]
        .reverse()
        .map(({ recipe }) => recipe)
        .filter(Boolean)
        .join("\n");
    },
    has: (target) => named([target]).length > 0,
    includes: [...text.matchAll(/^-?include\s+(.*)/gm)].flatMap(([, list = ""]) => wordsOf(list)),
    globals: (text.match(/^(export\b|\.IGNORE\b|MAKEFLAGS\b|\.?SHELL(FLAGS)?\b).*/gm) ?? []).map((line) =>
      expand(line).trim(),
    ),
  };
}
