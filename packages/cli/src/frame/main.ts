import { couldNot, errorCode, isCounterfoilError, UsageError } from "@counterfoil/core/internal";
import { version } from "../../package.json";
import { didYouMean, readArguments } from "./arguments.js";
import { type Command, EXIT, type Invocation, type Outcome, type Program } from "./command.js";
import { Interrupts } from "./interrupts.js";
import { printOutcome } from "./output.js";
import { recoverPromotions } from "./recover.js";

/** Routes a command line, prints the outcome and sets the exit code. Nothing else in the product does. */
export async function main(program: Program, argv: string[]): Promise<void> {
  const split = argv.indexOf("--");
  const [own, wrapped] = split < 0 ? [argv, []] : [argv.slice(0, split), argv.slice(split + 1)];
  const interrupts = new Interrupts(own);
  const outcome = await dispatch(program, own, wrapped, interrupts).catch((error: unknown) =>
    failure(error, program.name),
  );
  printOutcome(outcome, own.includes("--json"));
  process.exitCode = interrupts.exitCode ?? outcome.exit;
  // Once nothing is left to do or to write, Node's orderly teardown would only cost time.
  process.once("beforeExit", () => process.exit());
}

async function dispatch(program: Program, own: string[], wrapped: string[], interrupts: Interrupts): Promise<Outcome> {
  const words = own[0] === "help" ? [...own.slice(1), "--help"] : own;
  const wantsHelp = words.includes("--help") || words.includes("-h");
  const entry = program.groups
    .flatMap(({ commands }) => commands)
    .filter(({ name }) => name.split(" ").every((word, index) => word === words[index]))
    .sort((a, b) => b.name.length - a.name.length)[0];
  if (!entry) return withoutCommand(program, words, wantsHelp);

  const { default: command } = await entry.load();
  if (wantsHelp) {
    (await import("./help.js")).printCommandHelp(program, entry, command);
    return { exit: EXIT.ok, json: undefined };
  }
  try {
    const parsed = readArguments(command, words.slice(entry.name.split(" ").length), wrapped);
    await recoverPromotions(parsed.flags.dir);
    return await command.run({ ...parsed, interruption: interrupts.listen } as unknown as Invocation<
      Command["flags"],
      []
    >);
  } catch (error) {
    return failure(error, `${program.name} ${entry.name}`, command.errorExits);
  }
}

async function withoutCommand(program: Program, words: string[], wantsHelp: boolean): Promise<Outcome> {
  if (words[0] === "--version" || words[0] === "-v") return { exit: EXIT.ok, json: { version }, stdout: [version] };
  const names = program.groups.flatMap(({ commands }) => commands.map(({ name }) => name));
  let prefix = "";
  let rest = words;
  for (; names.some((name) => name.startsWith(`${prefix}${rest[0]} `)); rest = rest.slice(1)) prefix += `${rest[0]} `;

  const named = program.groups.slice(1).find(({ name }) => name === (prefix.trim() || rest[0]));
  const typed = rest[named && !prefix ? 1 : 0];
  if (named && !prefix && typed !== undefined && names.includes(typed))
    throw new UsageError("usage", `"${named.name}" only names a group; run "${program.name} ${typed}"`);
  if (typed !== undefined && !typed.startsWith("-")) {
    const next = names.filter((name) => name.startsWith(prefix)).map((name) => name.slice(prefix.length).split(" ")[0]);
    throw new UsageError("usage", `unknown command "${prefix}${typed}"${didYouMean(typed, next.map(String), prefix)}`);
  }
  const { groupHelp, overview } = await import("./help.js");
  const group =
    named ?? program.groups.find(({ commands }) => prefix && commands.some(({ name }) => name.startsWith(prefix)));
  const lines = group ? groupHelp(program.name, group, named ? "" : prefix) : overview(program);
  if (wantsHelp) return { exit: EXIT.ok, json: { help: lines.join("\n") }, stdout: lines };
  return { exit: EXIT.usage, json: { ok: false, code: "usage", message: "name a command" }, stderr: lines };
}

function failure(thrown: unknown, invoked: string, exits: Command["errorExits"] = {}): Outcome {
  const error = /^E[A-Z]+$/.test(errorCode(thrown) ?? "") ? couldNot("finish", thrown) : thrown;
  if (!isCounterfoilError(error)) {
    const stack = (error instanceof Error && error.stack) || String(error);
    return {
      exit: exits.noVerdict ?? EXIT.noVerdict,
      json: { ok: false, code: "internal_error", message: String(error) },
      stderr: [`${invoked}: internal error; please report it`, ...stack.split("\n")],
    };
  }
  const misused = error.name === "UsageError";
  return {
    exit: misused ? (exits.usage ?? EXIT.usage) : (exits.noVerdict ?? EXIT.noVerdict),
    json: { ok: false, code: error.code, message: error.message },
    stderr: [`${invoked}: ${error.message}`, ...(error.code === "usage" ? [`See "${invoked} --help".`] : [])],
  };
}
