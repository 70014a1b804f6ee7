// Joins the experiments to a check: what they need of its evidence, and what they change in it.
import { type Limitation, sha256Hex } from "@counterfoil/core";
import type { ExperimentsExtension } from "@counterfoil/receipts";
import { graftInlineTests } from "@counterfoil/syntax";
import type { TestResult } from "@counterfoil/trial";
import type { Evidence } from "../evidence/evidence.js";
import { idsWhere, testFinder } from "../evidence/lists.js";
import { parseSides } from "../reading/change.js";
import { suspectTests } from "./edited-tests.js";
import type { TestFinding } from "./experiment.js";
import { runExperiments } from "./index.js";
import type { RunTests } from "./lab.js";

export interface Conducted {
  findings: TestFinding[];
  limitations: Limitation[];
  record?: ExperimentsExtension;
}

/** Default budgets, as a number of whole test runs within some bounds in seconds. */
const BUDGETS = { strict: { runs: 30, least: 180, most: 900 }, vanished: { runs: 10, least: 120, most: 300 } };

function runnerOf({ source, suite, trees, definitions }: Evidence): RunTests {
  return async ({ tests, only, texts, seconds }) => {
    const plain = tests === "new" ? trees.head : trees.head_with_original_tests;
    const grafted = { ...texts };
    // The texts come from the head, so they already hold the new tests, and any tripwire inside those.
    for (const [path, text] of tests === "old" ? Object.entries(grafted) : [])
      grafted[path] = await graftInlineTests(path, text, (await definitions.text(plain, path)) ?? "");
    const tree = texts ? await source.overlay(plain, grafted) : plain;
    const run = await suite.run(tree, { only, fresh: true, timeout: seconds });
    const problem = run.problem?.code;
    return { tests: run.tests, timedOut: problem === "timed_out", died: problem === "killed" };
  };
}

const notRun = (why: string): Conducted => ({
  findings: [],
  limitations: [{ code: "experiments_not_run", message: `No mutant was tried, because ${why}.` }],
});

/** Runs what the policy asks for, and in any case the comparison that can clear a vanished test. */
export async function conductExperiments(
  evidence: Evidence,
  suspected: readonly TestFinding[],
  isWaived: (test: TestResult, code: string) => boolean,
): Promise<Conducted> {
  const { runs, lists, policy, base, head, text, followed } = evidence;
  const gone = lists.vanished.map(testFinder(runs));
  const excused = new Set(gone.filter((test) => isWaived(test, "test_vanished")).map(({ id }) => id));
  const stillPass = idsWhere(runs.head_with_original_tests, ({ outcome }) => outcome === "passed");
  const known = idsWhere(runs.base, () => true);
  // A vanished test may have been renamed and skipped, so no test is cleared if the change adds a skipped one.
  const addsSkip = idsWhere(runs.head, ({ id, outcome }) => outcome === "skipped" && !known.has(id)).size > 0;
  const vanished = addsSkip ? [] : gone.filter(({ id, runner }) => runner && stillPass.has(id) && !excused.has(id));
  const all = policy?.mutate !== undefined || policy?.strict === true;
  if (policy?.mutate === 0) return { findings: [], limitations: [] };
  const files = await Promise.all(
    text.files.map((file) =>
      followed.has(file.path) ? parseSides({ ...file, before: followed.get(file.path) }) : file,
    ),
  );
  const change = { ...text, files };
  const editsOldTests = (await suspectTests(change, runs.head_with_original_tests.tests ?? [])).length > 0;
  const risk = "The change edits existing tests, and may have weakened them";
  if (!all && vanished.length === 0)
    return editsOldTests
      ? notRun(`neither --strict nor --mutate was given. ${risk}`)
      : { findings: [], limitations: [] };
  if (runs.head.problem) return notRun("the test run with the change is incomplete");
  if (!runs.head.tests?.some(({ runner }) => runner))
    return notRun("the test command's results do not say where each test is defined");

  const { runs: count, least, most } = all ? BUDGETS.strict : BUDGETS.vanished;
  const seconds = policy?.mutate ?? Math.round(Math.min(most, Math.max(least, count * runs.head.seconds)));
  evidence.onStep?.(`trying mutants, for at most ${seconds} s`);
  const seed = sha256Hex(`${base} ${head}`);
  const started = performance.now();
  const { mutants, complete, ...found } = await runExperiments({
    ...{ seed, seconds, all, suspected, vanished, excused },
    change,
    run: runnerOf(evidence),
    head: runs.head.tests,
    newTestsOnBase: runs.base_with_tests.tests ?? [],
    oldTestsOnHead: runs.head_with_original_tests.tests ?? [],
  });
  const took = Math.round(performance.now() - started) / 1000;
  if (editsOldTests && complete && mutants.planned === 0)
    found.limitations.push(...notRun(`the code that the tests run was not found. ${risk}`).limitations);
  return { ...found, record: { budget_seconds: seconds, seconds: took, complete, seed, ...mutants } };
}
