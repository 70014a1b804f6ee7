import { cac } from "cac";
import { JSON_FLAG } from "./arguments.js";
import type { Command, CommandEntry, CommandGroup, Program } from "./command.js";

/** The first screen: the commands of the first group, and one line for each other group. */
export function overview({ name, purpose, groups: [everyday, ...others] }: Program): string[] {
  if (!everyday) return [];
  if (others.length === 0) return groupHelp(name, everyday, "");
  const rows = table([...everyday.commands, ...others].map((each) => [each.name, each.summary]));
  return [
    ...(purpose ? [purpose, ""] : []),
    `Usage: ${name} <command> [flags]`,
    "",
    "Everyday commands:",
    ...rows.slice(0, everyday.commands.length),
    "",
    "Groups of further commands:",
    ...rows.slice(everyday.commands.length),
    "",
    `Add --help to a command or a group, as in "${name} ${others[0]?.name} --help".`,
  ];
}

/** Those commands of a group whose names begin with `prefix`. */
export function groupHelp(program: string, group: CommandGroup, prefix: string): string[] {
  const commands = group.commands.filter(({ name }) => name.startsWith(prefix));
  return [
    group.summary,
    "",
    `Usage: ${program} <command> [flags]`,
    "",
    ...table(commands.map(({ name, summary }) => [name, summary])),
    "",
    `"${program} <command> --help" shows a command's flags and an example.`,
  ];
}

function table(rows: [string, string][]): string[] {
  const width = Math.max(...rows.map(([name]) => name.length));
  return rows.map(([name, summary]) => `  ${name.padEnd(width)}  ${summary}`);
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
