// A rough reading of shell scripts and Makefiles: enough to tell which files they start.
import { basename } from "node:path";
import { wordsOf } from "./runner.js";

const INTERPRETER = /^(\.|source|include|shell|(ba|da|z)?sh|node|tsx|python[\d.]*|ruby|perl|php|[gm]?awk)$/i;
/** Flags, assignments and keywords, which may stand before a program or its script. */
const FILLER = /^(-.*|\w+=.*|if|then|else|do|exec|env|time|!|\{|)$/;
const FOLDER_VARIABLE = /\$(\([^)\n]{0,200}\)|\{[^}\n]{0,200}\}|\w+)"?\//g;
const VARIABLE = /\$[({](\w+)[)}]|\$(\w+)/g;
const RULE = /^([^\s:=#][^:=\n]*):(?!:?=).*(\n+\t.*)*/gm;

/** Whether a script words TAP or JUnit results itself. */
export const writesResults = (text: string) => /not ok|<testcase/.test(text);

/** The first word of each command, and the script that each interpreter is given. */
export function startedBy(text: string): { programs: string[]; scripts: string[] } {
  const commands = text
    .replace(/\\\r?\n/g, " ")
    .replace(FOLDER_VARIABLE, "./")
    .replace(VARIABLE, "$1$2")
    .replace(/["']|^\t[@+-]+/gm, "")
    .split(/[\n;&|()`]+/)
    .map((command) => command.split(/\s+/).filter((word) => !FILLER.test(word)));
  return {
    programs: commands.flatMap(([program = ""]) => (/^make$/i.test(program) ? "make" : program || [])),
    scripts: commands.flatMap(([program = "", script = []]) => (INTERPRETER.test(basename(program)) ? script : [])),
  };
}

/** The rules of a Makefile that these words lead to or, if they name none, that its first rule does. */
export function reachedRecipes(makefile: string, words: readonly string[]): string {
  const rules = [...makefile.replaceAll("\r", "").matchAll(RULE)]
    .map(([text, targets = ""]) => ({ text, targets: wordsOf(targets) }))
    .filter(({ targets }) => !targets[0]?.startsWith("."));
  const namedBy = (names: readonly string[]) =>
    rules.filter(({ targets }) => targets.some((one) => names.includes(one)));
  const named = namedBy(words);
  const reached = new Set(named.length > 0 ? named : rules.slice(0, 1));
  for (const { text } of reached) for (const rule of namedBy(wordsOf(text.replace(":", " ")))) reached.add(rule);
  return [...reached].map(({ text }) => text).join("\n");
}
