import { createMatcher } from "@counterfoil/scope/internal";
import { DEFAULT_TEST_PATTERNS, type TestResult } from "@counterfoil/trial";
import { gatherText } from "../reading/gather.js";
import { readChange } from "../reading/index.js";
import { followRenames } from "../refactoring/renames.js";
import { confirmResults } from "./confirmation.js";
import { Definitions } from "./definitions.js";
import type { ChangeEvidence, Evidence, Runs, Tested, Trial } from "./evidence.js";
import { settleIdentities } from "./identities.js";
import { runTrees } from "./run-trees.js";
import { findStandIns } from "./stand-ins.js";
import { editedHelpers } from "./test-helpers.js";

type IsWaived = (test: TestResult, code: string) => boolean;

export async function gatherChange(trial: Omit<Trial, "command">): Promise<ChangeEvidence> {
  const { source, base, head, settings } = trial;
  const changes = await source.changes(base, head);
  const matches = createMatcher(settings.tests);
  // Patterns that the user chose are the whole list.
  const isUsual = settings.tests.join() === DEFAULT_TEST_PATTERNS.join();
  const helpers = isUsual ? await editedHelpers(trial, changes, matches) : new Set();
  const isTest = (path: string) => matches(path) || helpers.has(path);
  const text = await gatherText(trial, changes, isTest);
  const read = { text, reading: await readChange(text), followed: followRenames(text.files) };
  return { ...trial, changes, isTest, definitions: new Definitions(source), ...read };
}

/** Throws `launch_failed` or `setup_failed` if the command cannot start on either side. */
export async function gatherTests(
  change: ChangeEvidence,
  command: readonly string[],
  isWaived: IsWaived,
): Promise<Evidence> {
  const ran = await runTrees(change, command);
  const tested = { ...ran, standIns: await findStandIns(ran) };
  const { betterHead, ...first } = await examine(tested, isWaived);
  if (!betterHead) return first;
  // The first run stopped at a flaky failure, so the tests after it are judged by one that went on.
  const replaced = (runs: Runs) =>
    Object.fromEntries(
      Object.entries(runs).map(([role, run]) => [role, run === tested.runs.head ? betterHead : run]),
    ) as Runs;
  const { betterHead: _, ...second } = await examine(
    { ...tested, runs: replaced(tested.runs), recorded: replaced(tested.recorded) },
    isWaived,
  );
  const known = new Set(first.flakes.map(({ test }) => test.id));
  const fixed = second.lists.fixed.filter((id) => !known.has(id));
  return {
    ...second,
    lists: { ...second.lists, fixed },
    flakes: [...first.flakes, ...second.flakes.filter(({ test }) => !known.has(test.id))],
  };
}

async function examine(tested: Tested, isWaived: IsWaived) {
  const identified = { ...tested, ...(await settleIdentities(tested)) };
  return { ...identified, ...(await confirmResults(identified, isWaived)) };
}
