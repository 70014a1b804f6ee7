import { parseShell, type SyntaxNode } from "@counterfoil/syntax";
import type { Script } from "./scripts.js";

/** One command of a script. */
export interface ToolInvocation {
  text: string;
  /** The checker that it runs, such as `pytest` or `go vet`. Undefined for any other command. */
  tool?: string;
  /** `tests`, `lint`, `types`, `format`, `coverage` or `audit`. */
  purpose?: string;
  /** The words after the tool's name. */
  words: string[];
  /** It starts a script, and so may run anything. */
  delegates: boolean;
  /** Why its failure would stop nothing. */
  excuse?: string;
  script: Script;
}

const TOOLS: Record<string, RegExp> = {
  tests:
    /^(pytest|py\.test|unittest|tox|nox|jest|vitest|mocha|ava|tape?|gotestsum|ctest|rspec|phpunit|node --test|(go|cargo|deno|bun|dotnet|mvn|gradlew?|playwright) test|cargo nextest|mvn verify)$/,
  lint: /^(ruff check|ruff|flake8|pylint|eslint|oxlint|xo|standard|biome (check|lint|ci)|golangci-lint|staticcheck|go vet|clippy|shellcheck|rubocop|pre-commit)$/,
  types: /^(mypy|(based)?pyright|ty check|tsc|vue-tsc|tsd|flow check)$/,
  format: /^(black|isort|prettier|gofmt|rustfmt|cargo fmt|ruff format)$/,
  coverage: /^(coverage report|(nyc|c8) check-coverage)$/,
  audit: /^((npm|pnpm|yarn|cargo) audit|cargo deny|pip-audit|bandit|govulncheck|gosec|semgrep)$/,
};
/** What the name of a script or a make target says that it does. */
const NAMED: Record<string, RegExp> = {
  types: /^(type-?check|types|check[:-]types)\b/,
  tests: /^(tests?|check|ci|verify)\b/,
  lint: /^(lint|vet|clippy)\b/,
};
const RUNS_SCRIPTS = /^(npm|pnpm|yarn|bun|make|just|task|hatch|turbo|nx|npm-run-all|run-[sp])$/;
const ONLY_MENTIONS = /^(echo|printf|cat|which|command|cd|rm|mkdir|cp|mv|git|curl|wget|grep|test|true|:|export)$/;
const INSTALLS = /^(install|add|i|get|update|upgrade|uninstall|component|toolchain|--version)$/;

export const purposeByName = (name = "") => Object.keys(NAMED).find((purpose) => NAMED[purpose]?.test(name));

function recognise(written: string[]): Pick<ToolInvocation, "tool" | "purpose" | "words" | "delegates"> {
  // A path, a version or an action's suffix does not change which tool it is.
  const words = written.filter((word) => !/^\+\w/.test(word));
  const names = words.map((word) =>
    word
      .replace(/(?<=.)@.*/, "")
      .replace(/^.*\/|-action$|-check$/g, "")
      .replace(/^\$(\w+)$/, (_, name) => name.toLowerCase()),
  );
  const [first = ""] = names;
  if (ONLY_MENTIONS.test(first) || names.slice(0, 4).some((name) => INSTALLS.test(name)))
    return { words, delegates: false };
  for (const at of names.keys()) {
    for (const tool of [`${names[at]} ${names[at + 1]}`, names[at] ?? ""]) {
      const purpose = Object.keys(TOOLS).find((each) => TOOLS[each]?.test(tool));
      const delegates = /^(tox|nox|pre-commit)$/.test(tool);
      if (purpose) return { tool, purpose, words: words.slice(at + tool.split(" ").length), delegates };
    }
  }
  if (first === "node" && words.includes("--test"))
    return { tool: "node --test", purpose: "tests", words: words.slice(1), delegates: false };
  const isScript = /^(\.\/|(ba)?sh |.*\.github\/workflows\/)/.test(words.join(" "));
  if (!RUNS_SCRIPTS.test(first)) return { words, delegates: isScript };
  const at = words.findIndex((word, index) => index > 0 && purposeByName(word) && `${first} ${word}` !== "npm ci");
  if (at < 0) return { words, delegates: words[1] !== "ci" };
  return {
    tool: `script ${words[at]}`,
    purpose: purposeByName(words[at]),
    words: words.slice(at + 1),
    delegates: true,
  };
}

const FAILS = /\b(exit|return)\b(?! 0)|\bfalse\b|=\$\?|=1\b/;

/** These succeed whatever the text that they are given says, unlike a reporter that reads results. */
const FILTERS =
  /^(\S*\/)?(tee|cat|tail|head|[ef]?grep(?!.* -\w*q)|rg|sed|g?awk|sort|uniq|tr|cut|wc|ts|column|fold|nl|less|more|jq|gzip|true)\b/;

function keepsPipeStatus(command: SyntaxNode, root: SyntaxNode, byDefault = false): boolean {
  const commands = root.walk().filter(({ type }) => type === "command");
  const last = commands.findLast(({ end, text }) => end <= command.start && /^set\b.*o pipefail/.test(text));
  const readsStatus = root.walk().some(({ type, text }) => type === "variable_name" && text === "PIPESTATUS");
  return readsStatus || (last ? !/\+\w*o pipefail/.test(last.text) : byDefault);
}

function shellExcuse(command: SyntaxNode, root: SyntaxNode, { carriesOn, pipefail }: Script): string | undefined {
  for (const node of [command, ...command.ancestors()]) {
    const [left, operator, right] = node.parent?.type === "list" ? node.parent.children : [];
    const retries = right?.text.includes(command.child("name")?.text ?? "");
    if (node === left && operator?.type === "||" && right && !FAILS.test(right.text) && !retries)
      return `is followed by || ${right.text}`;
    const pipe =
      node.parent?.type === "pipeline" && node !== node.parent.parts.at(-1) ? node.parent.parts.at(-1)?.text : "";
    if (FILTERS.test(pipe ?? "") && !keepsPipeStatus(command, root, pipefail))
      return `is piped to ${pipe} with no pipefail`;
    if (node.role === "condition" && !FAILS.test(node.parent?.text ?? "")) return "is only the condition of an if";
  }
  const statement = [command, ...command.ancestors()].find(({ parent }) => parent === root) ?? command;
  const [earlier, later] = [
    root.parts.filter(({ end }) => end <= statement.start),
    root.parts.filter(({ start }) => start >= statement.end),
  ];
  if (earlier.some(({ text }) => /^exit( 0)?$/.test(text))) return "comes after exit 0";
  if (later.some(({ text }) => FAILS.test(text) || /\$\?|^wait\b/.test(text))) return undefined;
  if (root.children.find(({ start }) => start >= statement.end)?.type === "&") return "runs in the background";
  const mode = earlier.findLast(({ text }) => /^set [-+]\w*e/.test(text))?.text;
  const last = later.at(-1)?.text;
  if (last && mode?.includes("+")) return "comes after set +e";
  return carriesOn && !mode && last && /^(exit 0|true|:|echo\b)/.test(last) ? `is followed by ${last}` : undefined;
}

export async function invocationsOf(script: Script): Promise<ToolInvocation[]> {
  const root = await parseShell(script.code);
  return (root?.walk() ?? [])
    .filter(({ type }) => type === "command")
    .map((command) => {
      const parts = command.parts.filter(({ role }) => role === "name" || role === "argument");
      const known = recognise(parts.map(({ text }) => text.replace(/^(["'])(.*)\1$/s, "$2")));
      return {
        text: command.text,
        ...known,
        excuse: script.excuse ?? (root && shellExcuse(command, root, script)),
        script,
      };
    });
}
