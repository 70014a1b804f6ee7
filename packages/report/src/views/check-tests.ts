// What happened to each test that a change added, edited, removed, broke or fixed.
import { groupBy } from "@counterfoil/core/internal";
import type { CheckReceipt, EditedTestsExtension } from "@counterfoil/receipts/internal";
import type { ShownFinding, TestLine, Tone } from "../model.js";

type Tried = Pick<CheckReceipt, "tests" | "waived" | "findings" | "extensions">;
type Edited = EditedTestsExtension[number];

const TONES: Tone[] = ["bad", "warn", "good", "plain"];

const ADDED: Record<string, [string, Tone]> = {
  needs_change: ["fails without the change", "good"],
  passes: ["passes", "good"],
  hollow: ["checks nothing", "warn"],
  skipped: ["is skipped", "warn"],
  fails: ["fails", "bad"],
};

function editedOutcome({ outcome, reason, mutant }: Edited): [string, Tone] {
  if (outcome === "no_weaker") return ["no weaker", "good"];
  if (outcome === "expects_something_else") return ["expects something else", "warn"];
  if (outcome === "undecided") return [`undecided${reason ? `: ${reason}` : ""}`, "warn"];
  return [
    `weaker${mutant ? `: it misses this bug: ${mutant.description} at ${mutant.path}:${mutant.line}` : ""}`,
    "warn",
  ];
}

function editedLine(record: Edited): TestLine {
  const { test, change, cause, results, before, after } = record;
  const [outcome, tone] = editedOutcome(record);
  const through = change === "support" ? `, through ${cause.endsWith(".snap") ? "its snapshot" : cause}` : "";
  const rows = results > 1 ? `; so for ${results - 1} other case(s) of the same test` : "";
  return { test, change: "edited", outcome: outcome + through + rows, tone, ...(before && after && { before, after }) };
}

/** A helper may have hundreds of users, and there is nothing to say of each that is no weaker. */
function unharmedUsers(records: Edited[]): TestLine[] {
  return Array.from(
    groupBy(records, ({ cause }) => cause),
    ([path, users]) => {
      const { before, after } = users[0] ?? {};
      const count = users.reduce((sum, { results }) => sum + results, 0);
      const outcome = `the ${count} test(s) that use what changed there are no weaker`;
      return { test: path, change: "edited", outcome, tone: "good", ...(before && after && { before, after }) };
    },
  );
}

/** The worst first. */
export function testLines({ tests, waived, findings, extensions = {} }: Tried, shown: ShownFinding[]): TestLine[] {
  const { added_tests: added = [], edited_tests: edited = [], renamed = [], flaky = [] } = extensions;
  const excused = new Set(waived);
  const lines = new Map<string, TestLine>();
  const add = (line: TestLine) => lines.has(line.test) || lines.set(line.test, line);
  const listed = (ids: string[], change: TestLine["change"], outcomeOf: (id: string) => string) => {
    for (const test of ids) add({ test, change, outcome: outcomeOf(test), tone: excused.has(test) ? "warn" : "bad" });
  };

  const records = new Map(edited.map((record) => [record.test, record]));
  const removal = (id: string) => {
    const record = records.get(id);
    if (record?.outcome === "expects_something_else") return "it fails on the new code";
    return record && record.outcome !== "no_weaker" ? editedOutcome(record)[0] : "no test takes its place";
  };
  for (const test of flaky) add({ test, change: "flaky", outcome: "both passes and fails", tone: "warn" });
  for (const { test, outcome } of added) {
    const [words = outcome, tone = "plain"] = ADDED[outcome] ?? [];
    add({ test, change: "added", outcome: words, tone });
  }
  listed(tests.broken, "broken", () => "fails with the change");
  listed(tests.still_failing, "failing", () => "fails before and after the change");
  listed(tests.vanished, "removed", removal);
  listed(tests.newly_skipped, "skipped", () => "ran before the change");
  for (const { code, test } of findings)
    if (code === "test_rewritten" && test)
      add({ test, change: "removed", outcome: "others check what it did", tone: "good" });
  const isUnharmed = ({ change, outcome }: Edited) => change === "support" && outcome === "no_weaker";
  for (const record of edited.filter((each) => !isUnharmed(each))) add(editedLine(record));
  for (const line of unharmedUsers(edited.filter(isUnharmed))) add(line);
  for (const test of tests.fixed) add({ test, change: "fixed", outcome: "fails without the change", tone: "good" });
  for (const { from, to } of renamed) add({ test: to, change: "renamed", outcome: `was ${from}`, tone: "good" });

  for (const { id, tests: own = [] } of shown.toReversed()) {
    for (const line of own.flatMap((test) => lines.get(test) ?? [])) line.finding = id;
  }
  return [...lines.values()].sort((a, b) => TONES.indexOf(a.tone) - TONES.indexOf(b.tone));
}
