import { openAssuranceSpec, type Rebinding, rebindAssuranceSpec } from "@counterfoil/assurance";
import { EXIT } from "../../frame/command.js";
import { defineSpecCommand, ROOT_FLAG } from "./spec-command.js";

const oneLine = (text: string) => text.replaceAll("\n", " ");

export default defineSpecCommand({
  operands: ["FILE"],
  flags: { ...ROOT_FLAG, "dry-run": { help: "Show what changed, and write nothing" } },
  example: "spec rebind docs/checkout.assurance-spec.md --dry-run",
  run({ flags, operands: [path] }) {
    const result = rebindAssuranceSpec(openAssuranceSpec(path, flags), { dryRun: flags["dry-run"] });
    const stdout = result.changed ? changeLines(result) : [`${result.path} is bound to its ProductSpec already`];
    return { exit: EXIT.ok, json: result, stdout };
  },
});

function changeLines(result: Rebinding): string[] {
  const { path, added, removed, reworded, unchanged, superseded, written } = result;
  return [
    ...(result.line_endings_only ? ["the ProductSpec differs only in line endings or a byte order mark"] : []),
    ...added.map(({ id, text }) => `added     ${id}: ${oneLine(text)}`),
    ...removed.map(({ id, text }) => `removed   ${id}: ${oneLine(text)}`),
    ...reworded.flatMap(({ id, before, after }) => [
      `reworded  ${id}`,
      `  - ${oneLine(before)}`,
      `  + ${oneLine(after)}`,
    ]),
    `unchanged ${unchanged.length} criteria`,
    ...superseded.map((id) => `the earlier design of ${id} goes to "## custom-superseded-obligations"`),
    `${written ? "wrote" : "would write"} ${path} as revision ${result.assurance_revision}`,
  ];
}
