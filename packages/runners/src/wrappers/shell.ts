// Shell text as the simple commands that it holds: enough to tell which programs and files it starts.
import { basename } from "node:path";
import { parse } from "shell-quote";

/** Keywords and assignments, which may stand before a program. */
const FILLER = /^(\w+=.*|if|then|elif|else|while|until|do|exec|time|command|!|\{)$/s;
/** Programs that only start the rest of their arguments. */
const LAUNCHER = /^(env|cross-env|npx|pnpx|bunx|nyc|c8|dotenv|nice|timeout|xvfb-run|\d+[smh]?|--?\S*)$/;
const TWO_WORD_LAUNCHER = /^((npm|pnpm|yarn) (exec|dlx)|(uv|poetry|pdm|pipenv) run|bundle exec)$/;
/** A variable or substitution before a slash is nearly always the script's own folder, or the project's. */
const FOLDER_VARIABLE = /\$(\((?:[^()\n]|\([^()\n]*\)){0,200}\)|\{[^}\n]{0,200}\}|\w+)("?)\//g;

/** Each command, from its program on. A variable stands as its name, so that `$PYTHON` still reads as Python. */
export function commandsOf(text: string): string[][] {
  const lines = text
    .replace(/\\\r?\n/g, " ")
    .replace(FOLDER_VARIABLE, ".$2/")
    .replaceAll("`", ";")
    .split(/\r?\n/);
  return lines.flatMap((line) => commandsOfLine(line)).filter((words) => words.length > 0);
}

function commandsOfLine(line: string): string[][] {
  const commands: string[][] = [[]];
  let isTarget = false;
  for (const token of tokensOf(line)) {
    if (typeof token !== "string" && "comment" in token) break;
    const word = typeof token === "string" ? token : token.op === "glob" ? token.pattern : undefined;
    if (word !== undefined && !isTarget) commands.at(-1)?.push(word);
    isTarget = word === undefined && /^(>>?|>&|<<<?|<&)$/.test(Object(token).op);
    if (word === undefined && !isTarget) commands.push([]);
  }
  return commands.map(fromProgram);
}

function tokensOf(line: string) {
  try {
    return parse(line, (name) => name.replace(/^\w+:?-/, "").toLowerCase());
  } catch {
    // If the parser refuses a substitution, split the text into plain words.
    return line.split(/\s+/);
  }
}

/** Drops what stands before the program that does the work. */
export function fromProgram(words: readonly string[]): string[] {
  const [first = "", second] = words;
  if (words.length > 2 && TWO_WORD_LAUNCHER.test(`${first} ${second}`)) return fromProgram(words.slice(2));
  const isLead =
    words.length > 0 && (FILLER.test(first) || LAUNCHER.test(first.startsWith("-") ? first : basename(first)));
  return isLead ? fromProgram(words.slice(1)) : [...words];
}

const isShell = (program: string) => /^(ba|da|z)?sh$/.test(basename(program));

/** The line that `sh -c` is given. */
export function inlineScript([program = "", ...args]: readonly string[]): string | undefined {
  const at = isShell(program) ? args.findIndex((each) => /^-\w*c$/.test(each)) : -1;
  return at < 0 ? undefined : args[at + 1];
}

export const isShellScript = (path: string, text: string) =>
  /\.(ba)?sh$/.test(path) || /^#!.*\b(ba|da|z)?sh\b/.test(text);

/**
 * Whether a script prints TAP or JUnit results itself. The words "not ok" in a sentence or a condition do not count.
 */
export const writesResults = (text: string) =>
  /(["'`]|\\n|^\s*|\b(echo|printf)\s+)not ok\b(?!:)|["']not ?["']|<testcase\b/m.test(
    text.replace(/^\s*(#|\/\/).*/gm, ""),
  );
