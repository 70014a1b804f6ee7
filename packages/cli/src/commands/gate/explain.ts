import { isAcceptableById } from "@counterfoil/check/internal";
import { type CodeTable, codeTables, type Explanation, explainCode } from "@counterfoil/report";
import { defineCommand, EXIT } from "../../frame/command.js";

export default defineCommand({
  operands: ["CODE?"],
  flags: {},
  example: "explain tests_weakened",
  run({ operands: [code] }) {
    if (code === undefined) {
      const tables = codeTables();
      return { exit: EXIT.ok, json: { tables }, stdout: tables.flatMap(listing).slice(1) };
    }
    const explanations = explainCode(code);
    return { exit: EXIT.ok, json: { explanations }, stdout: explanations.flatMap(paragraph).slice(1) };
  },
});

function listing({ source, kind, entries }: CodeTable): string[] {
  return ["", `${kind}s from ${source}:`, ...entries.map(({ code }) => `  ${code}`)];
}

function waysToAccept(code: string): string[] {
  const once =
    "  If it is meant, counterfoil accept accepts one such finding. So does an approval of its pull request.";
  return [
    ...(isAcceptableById(code) ? [once] : []),
    `  --accept ${code} accepts every such finding in one check. Add :PATTERN, a test's name or a path, to accept fewer.`,
  ];
}

function paragraph({ code, kind, sources, meaning, remedy, acceptable }: Explanation): string[] {
  return [
    "",
    `${code} (${kind} from ${sources.join("; ")})`,
    `  ${meaning}`,
    `  What to do: ${remedy}`,
    ...(acceptable ? waysToAccept(code) : []),
  ];
}
