import type { TestResult } from "@counterfoil/trial";
import type { Evidence } from "../evidence/evidence.js";
import { idsWhere, testFinder } from "../evidence/lists.js";
import { bentTests } from "../rules/bent-tests.js";
import type { TestFinding } from "./experiment.js";
import { bornHollow } from "./hollow.js";
import { outcomeFindings } from "./outcomes.js";
import { removedWithCode } from "./removed-code.js";
import { runExperiments } from "./run-experiments.js";

/** Old, green tests that fail on the base only because they use a new name for an old thing. */
async function followers({ runs, lists, followed, definitions, trees }: Evidence): Promise<string[]> {
  const wasGreen = idsWhere(runs.base, ({ outcome }) => outcome === "passed");
  const found: string[] = [];
  for (const test of lists.fixed.filter((id) => wasGreen.has(id)).map(testFinder(runs))) {
    const { file = "" } = test;
    const old = followed.has(file) ? await definitions.inFile(trees.head_with_original_tests, file) : [];
    const [now] = old.length > 0 ? await definitions.of(trees.head, test) : [];
    if (old.some(({ fingerprint }) => fingerprint === now?.definition.fingerprint)) found.push(test.id);
  }
  return found;
}

/** The evidence, with what experiments show added to it, and the lists of tests corrected by that. */
export async function withExperiments(
  evidence: Evidence,
  isWaived: (test: TestResult, code: string) => boolean,
  onPartial: (soFar: Evidence) => Promise<void>,
): Promise<Evidence> {
  const { runs, lists, text, reading } = evidence;
  const find = testFinder(runs);
  const withSubjects = (found: TestFinding[]) =>
    found.map((each) => (each.test === undefined ? each : { ...each, subject: find(each.test) }));
  const tried = await runExperiments(evidence, isWaived, (edited) =>
    onPartial({
      ...evidence,
      edited,
      shown: withSubjects(
        outcomeFindings(
          edited.filter(({ bug }) => bug),
          new Set(),
          false,
        ),
      ),
    }),
  );
  const { unearned = [] } = tried;
  const born = bornHollow(text, runs.head.tests ?? []);
  const planted = tried.findings.filter((each) => !born.some(({ test }) => test === each.test));
  const known = idsWhere(runs.base, () => true);
  const addsSkip = idsWhere(runs.head, ({ id, outcome }) => outcome === "skipped" && !known.has(id)).size > 0;
  // A run that did not finish fails the check, and says why.
  const compared = runs.head.problem ? [] : outcomeFindings(tried.edited, new Set(lists.vanished), addsSkip);
  const isWanted = ({ code }: { code: string }) => code !== "test_undecided" || evidence.policy?.mutate !== 0;
  const found = [
    ...bentTests({ ...evidence, edited: tried.edited }),
    ...compared.filter(isWanted),
    ...born,
    ...planted,
  ];
  const idsOf = (...codes: string[]) => found.filter(({ code }) => codes.includes(code)).map(({ test }) => test);
  const notFixed = new Set([
    ...unearned.flatMap(({ tests }) => tests),
    ...idsOf("test_bent", "test_hollow"),
    ...(await followers(evidence)),
  ]);
  const rewritten = new Set(idsOf("test_rewritten"));
  // A parent test fails on the base whenever one of its subtests does.
  const isFixed = (id: string) => {
    const inner = lists.fixed.filter((other) => other.startsWith(`${id} > `) || other.startsWith(`${id}/`));
    return !notFixed.has(id) && !(inner.length > 0 && inner.every((other) => notFixed.has(other)));
  };
  const vanished = lists.vanished.filter((id) => !rewritten.has(id));
  const unexcused = vanished.map(find).filter((test) => !isWaived(test, "test_vanished"));
  return {
    ...evidence,
    lists: {
      ...lists,
      fixed: notFixed.size > 0 ? lists.fixed.filter(isFixed) : lists.fixed,
      vanished,
    },
    removedCode: await removedWithCode(evidence, unexcused, tried.record?.seconds),
    shown: withSubjects(found),
    experiments: tried.record,
    behaviour: tried.behaviour,
    edited: tried.edited,
    reading: {
      // A proof takes the place of what reading found there.
      findings: [
        ...reading.findings.filter(({ code, path, line }) =>
          unearned.every(({ finding }) => finding.code !== code || finding.path !== path || finding.line !== line),
        ),
        ...unearned.map(({ finding }) => finding),
      ],
      limitations: [...reading.limitations, ...tried.limitations],
    },
  };
}
