import { cac } from "cac";
import { JSON_FLAG } from "./arguments.js";
import type { Command, CommandEntry, Program } from "./command.js";

/** The commands whose names begin with `prefix`, under the question that each answers. */
export function overview(program: Program, prefix: string): string[] {
  const start = prefix === "" ? program.start : undefined;
  const all = program.groups.flatMap(({ commands }) => commands);
  const firstSteps = start?.commands.flatMap((wanted) => all.filter(({ name }) => name === wanted)) ?? [];
  const groups = [{ question: "Start here:", commands: firstSteps }, ...program.groups]
    .map((group) => ({ ...group, commands: group.commands.filter(({ name }) => name.startsWith(prefix)) }))
    .filter(({ commands }) => commands.length > 0);
  const width = Math.max(...groups.flatMap(({ commands }) => commands.map(({ name }) => name.length)));
  return [
    ...(start ? [start.purpose, ""] : []),
    `Usage: ${program.name} ${prefix}<command> [flags]`,
    ...groups.flatMap(({ question, commands }) => [
      "",
      question,
      ...commands.map(({ name, summary }) => `  ${name.padEnd(width)}  ${summary}`),
    ]),
    "",
    `"${program.name} ${prefix}<command> --help" shows a command's flags and an example.`,
  ];
}

/** What follows the program's name, as in `diff RECEIPT [PATH] [flags]`. */
export function usageOf(name: string, command: Command): string {
  return [
    name,
    ...(command.operands ?? []).map((operand) => (operand.endsWith("?") ? `[${operand.slice(0, -1)}]` : operand)),
    ...Object.entries(command.flags).flatMap(([flag, { required, value }]) => (required ? `--${flag} ${value}` : [])),
    "[flags]",
    ...(command.wraps ? [command.wraps === "required" ? "-- COMMAND..." : "[-- COMMAND...]"] : []),
  ].join(" ");
}

export function printCommandHelp(program: Program, entry: CommandEntry, command: Command): void {
  const flags = Object.entries({ ...command.flags, ...JSON_FLAG });
  const page = cac(program.name).usage(usageOf(entry.name, command)).example(`  $ ${program.name} ${command.example}`);
  for (const [name, flag] of flags) {
    page.option(`--${name}${flag.value ? ` <${flag.value}>` : ""}`, flag.help + (flag.repeats ? " (repeatable)" : ""));
  }
  page.help((sections) => [
    { body: entry.summary },
    // cac appends "(default: true)" to a flag that begins with "no-", which here is a plain switch.
    ...sections.slice(1).map((section) => ({ ...section, body: section.body.replaceAll(" (default: true)", "") })),
  ]);
  page.outputHelp();
}
