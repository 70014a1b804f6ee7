import { cac } from "cac";
import { JSON_FLAG } from "./arguments.js";
import type { Command, CommandEntry, Program } from "./command.js";

/** The commands whose names begin with `prefix`, under the question that each answers. */
export function overview(program: Program, prefix: string): string[] {
  const groups = program.groups
    .map((group) => ({ ...group, commands: group.commands.filter(({ name }) => name.startsWith(prefix)) }))
    .filter(({ commands }) => commands.length > 0);
  const width = Math.max(...groups.flatMap(({ commands }) => commands.map(({ name }) => name.length)));
  return [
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

export function printCommandHelp(program: Program, entry: CommandEntry, command: Command): void {
  const flags = Object.entries({ ...command.flags, ...JSON_FLAG });
  const usage = [
    entry.name,
    ...(command.operands ?? []).map((name) => (name.endsWith("?") ? `[${name.slice(0, -1)}]` : name)),
    ...flags.filter(([, flag]) => flag.required).map(([name, flag]) => `--${name} ${flag.value}`),
    "[flags]",
    ...(command.wraps ? [command.wraps === "required" ? "-- COMMAND..." : "[-- COMMAND...]"] : []),
  ];
  const page = cac(program.name).usage(usage.join(" ")).example(`  $ ${program.name} ${command.example}`);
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
