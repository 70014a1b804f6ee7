// The first release listed the lines of a command's TAP. Today's reports name whole tests, so those lists are migrated.
import type { RepositoryTask } from "@counterfoil/receipts/internal";
import type { TestResult, TestRun } from "@counterfoil/trial";

type Lists = Pick<RepositoryTask, "fail_to_pass" | "pass_to_pass">;

/** tape writes a line for each assertion, and other runners one for each test. */
const linesOf = ({ assertionIds, names = [] }: TestResult) =>
  assertionIds ?? [names.join(" ").replaceAll("#", ""), names.join(" "), names.join(" > ")];

export function hasFormerLists({ fail_to_pass, pass_to_pass }: Lists, { tests }: TestRun): boolean {
  const listed = new Set([...fail_to_pass, ...pass_to_pass]);
  if (!tests || tests.some(({ id }) => listed.has(id))) return false;
  return tests.some((test) => linesOf(test).some((line) => listed.has(line)));
}

/** The tests that hold the listed lines, from a run with the task's fix. Undefined if a target has no such test. */
export function migrateLists({ fail_to_pass, pass_to_pass }: Lists, { tests }: TestRun): Lists | undefined {
  const holders = new Map<string, string>();
  for (const test of tests?.filter(({ outcome }) => outcome === "passed") ?? []) {
    for (const line of new Set(linesOf(test))) {
      let name = line;
      for (let count = 2; holders.has(name); count++) name = `${line} #${count}`;
      holders.set(name, test.id);
    }
  }
  if (!fail_to_pass.every((line) => holders.has(line))) return undefined;
  const [targets, others] = [fail_to_pass, pass_to_pass].map(
    (lines) => new Set(lines.flatMap((line) => holders.get(line) ?? [])),
  );
  return { fail_to_pass: [...(targets ?? [])], pass_to_pass: [...(others ?? [])].filter((id) => !targets?.has(id)) };
}
