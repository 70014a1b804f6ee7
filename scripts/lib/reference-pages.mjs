// The Markdown of the generated reference pages.

const code = (text) => `\`${text}\``;
const capitalised = (text) => text[0].toUpperCase() + text.slice(1);

const SNAKE_CASE = /[\w.]*[a-zA-Z]_\w+(?:\.\w+)?(?::[A-Z]+)?/.source;
const FLAG = /(?<![\w-])--[a-z][a-z-]*/.source;
const FLAG_VALUE = `${SNAKE_CASE}(?:,${SNAKE_CASE})*|[A-Z]{3,}\\b|'[^']+'`;
/** Flags with their values, snake_case names and file patterns, which help texts leave bare. */
const LITERAL = new RegExp(`\`[^\`]*\`|${FLAG}(?: (?:${FLAG}|${FLAG_VALUE}))*|${SNAKE_CASE}|\\*[\\w.-]*`, "g");
const prose = (text) => text.replace(LITERAL, (literal) => (literal.startsWith("`") ? literal : code(literal)));

function table(columns, rows) {
  const line = (cells) => `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`;
  return [columns, columns.map(() => "---"), ...rows].map(line).join("\n");
}

function page(title, origin, blocks) {
  const note = `<!-- Written by "node scripts/reference.mjs" from ${origin}. Edit that, not this page. -->`;
  return `${[`# ${title}`, note, ...blocks].join("\n\n")}\n`;
}

function commandSection({ name, summary }, command, usageOf) {
  const flags = Object.entries(command.flags).map(([flag, { value, help, repeats }]) => [
    code(`--${flag}${value ? ` ${value}` : ""}`),
    prose(help) + (repeats ? " (repeatable)" : ""),
  ]);
  return [
    `### ${name}`,
    `${prose(summary)}.`,
    `\`\`\`text\nUsage:   counterfoil ${usageOf(name, command)}\nExample: counterfoil ${command.example}\n\`\`\``,
    ...(flags.length > 0 ? [table(["Flag", "Meaning"], flags)] : []),
  ];
}

export async function commandsPage({ groups }, usageOf) {
  const blocks = [
    "`counterfoil COMMAND --help` prints the same text. Every command also takes `--json`, and they share their [exit codes](compatibility.md#exit-codes).",
    table(
      ["To", "Commands"],
      groups.map(({ summary, commands }) => [
        summary.split(":")[0],
        commands.map(({ name }) => `[${code(name)}](#${name.replaceAll(" ", "-")})`).join(", "),
      ]),
    ),
  ];
  for (const { summary, commands } of groups) {
    blocks.push(`## ${summary.split(":")[0]}`);
    for (const entry of commands) blocks.push(...commandSection(entry, (await entry.load()).default, usageOf));
  }
  return page("Commands", "packages/cli/src/commands", blocks);
}

function typeOf({ $ref, type, items }) {
  if ($ref || items?.type === "string") return "list of strings";
  return { array: "list of objects", boolean: "true or false" }[type] ?? type;
}

export function configurationPage({ properties }) {
  const keys = (described) =>
    table(
      ["Key", "Value", "Meaning"],
      Object.entries(described).map(([key, schema]) => [code(key), typeOf(schema), prose(schema.description)]),
    );
  const nested = Object.entries(properties).filter(([, { items }]) => items?.properties);
  return page("counterfoil.json", "schemas/config.v1.schema.json", [
    "This optional file, in the project's folder, holds the project's settings. `counterfoil init` writes it, and `counterfoil validate counterfoil.json` checks it. A key with the name of a [flag](commands.md) sets that flag's default.",
    '```json\n{ "test": ["npm", "test"], "strict": true, "deny": [".github"] }\n```',
    "The work that is being judged cannot change its own rules. `check` reads the file from the base of the change, so **an edit takes effect once it is committed to the base branch**. `run`, `begin` and agents' hooks read it before the work starts.",
    keys(properties),
    ...nested.flatMap(([key, { items }]) => [`## Each entry of ${key}`, keys(items.properties)]),
  ]);
}

const isAboutDocuments = ({ source }) => source.startsWith("validate, in ");

export function codesPage(tables) {
  const section = ({ source, kind, entries }) => {
    const remedies = entries.map(({ remedy }) => remedy).filter((remedy) => !remedy.startsWith("No action"));
    const usual = remedies.find((remedy) => remedies.filter((each) => each === remedy).length > 4);
    return [
      `## ${capitalised(kind)}s from ${source}`,
      ...(usual ? [`Where no remedy is given: ${prose(usual)}`] : []),
      table(
        ["Code", "Meaning", "What to do"],
        entries.map(({ remedy, ...entry }) => [
          code(entry.code),
          prose(entry.meaning),
          remedy === usual ? "" : prose(remedy),
        ]),
      ),
    ];
  };
  const final = tables[0].entries.filter(({ acceptable, remedy }) => !acceptable && !remedy.startsWith("No action"));
  return page("Codes", "packages/report/src/codes", [
    "`counterfoil explain CODE` prints any row of this page. Codes are stable from one release to the next; messages are not.",
    "- A **finding** is something that Counterfoil saw. An `error` fails the verdict, a `warning` is for a person to read, and `info` is only a note.\n- A **limitation** is something that the verdict does not cover. Each receipt lists its own.\n- An **error** code on its own means that there is no verdict.",
    `You can [accept](../how-to/accept-a-finding.md) any finding from \`check\` except ${final.map((entry) => code(entry.code)).join(", ")}. \`proposal try\` and agents' hooks give the findings of \`check\` too. The codes for a malformed file have [their own page](document-codes.md).`,
    ...tables.filter((each) => !isAboutDocuments(each)).flatMap(section),
  ]);
}

export function documentCodesPage(tables) {
  const formats = tables.filter(isAboutDocuments);
  return page("Codes for malformed documents", "the codes of each format", [
    `\`counterfoil validate\` gives these codes for a file that breaks the rules of its [format](formats.md). ${formats[0].entries[0].remedy} The codes for a ledger are among the [findings from verify](codes.md#findings-from-verify-and-report).`,
    ...formats.flatMap(({ source, entries }) => [
      `## In ${source.replace("validate, in ", "")}`,
      table(
        ["Code", "Meaning"],
        entries.map((entry) => [code(entry.code), prose(entry.meaning)]),
      ),
    ]),
  ]);
}

export function supportPage(ecosystems, languageOf) {
  const said = (isSo) => (isSo ? "Yes" : "No");
  const rows = ecosystems.flatMap(({ runners, languages }) => {
    const isParsed = Object.values(languages).every((extension) => languageOf(`file${extension}`));
    return runners.map(({ title, selects, serves }) => [
      title,
      Object.keys(languages).join(", "),
      said(selects),
      said(isParsed),
      !selects || !isParsed ? "No" : serves ? "Yes" : "Yes, with a new process for each",
    ]);
  });
  return page("Supported runners and languages", "packages/runners/src/ecosystems", [
    "Each runner here gives a result for each test, with no flag or plugin. So a test that breaks, vanishes or is skipped is found.",
    table(["Runner", "Languages", "Runs chosen tests", "Reads the code", "Tries mutants"], rows),
    [
      "- **Runs chosen tests.** A test is run again without the rest of its suite, which makes a check quicker.",
      "- **Reads the code.** Renamed tests are recognised, and [cut corners](cut-corners.md) are looked for.",
      "- **Tries mutants.** An edited test is [shown to be weaker, or cleared](../explanation/mutants.md).",
    ].join("\n"),
    "[Test runners](runners.md) has each runner's test ids and limits, and says how to use any other runner.",
  ]);
}
