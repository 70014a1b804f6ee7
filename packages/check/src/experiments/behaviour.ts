// What does the change do that no test shows?
import type { Limitation } from "@counterfoil/core/internal";
import {
  type Behaviour,
  type Difference,
  type OwnCall,
  obstacleToCalls,
  sentenceOf,
} from "@counterfoil/experiment/internal";
import type { BehaviourExtension } from "@counterfoil/receipts/internal";
import { languageFor } from "@counterfoil/syntax";
import type { TestResult } from "@counterfoil/trial";
import { masksFor } from "../masks.js";
import { type ChangeText, isProduct } from "../reading/change.js";
import type { EditedTest } from "./edited-test.js";
import { successorOf } from "./edited-tests.js";
import { type Context, comesFrom, type TestFinding } from "./experiment.js";

export interface Compared {
  findings: TestFinding[];
  limitations: Limitation[];
  record?: BehaviourExtension;
  calls?: OwnCall[];
}

export const hasCallableCode = ({ files }: ChangeText) =>
  files.some((file) => isProduct(file) && file.old && languageFor(file.path)?.calls);

/** The tests that show a reader that these lines now do something else. */
function tellingTests({ evidence, now }: Context, edited: readonly EditedTest[], hollow: TestFinding[]): TestResult[] {
  const { lists, runs, text, originalFailures } = evidence;
  const ids = new Set([...lists.fixed, ...lists.broken, ...originalFailures.map(({ id }) => id)]);
  const isRewritten = (test: TestResult) =>
    edited.some((each) => {
      const [successor, source] = [successorOf(each), text.files.find(({ path }) => path === each.source.path)?.now];
      return each.direct && successor && source && comesFrom(test, source, successor);
    });
  const broken = (runs.head.tests ?? []).filter(
    ({ id, group, runner }) => lists.broken.includes(id) && !group && runner,
  );
  const passing = now.tests.filter((test) => ids.has(test.id) || isRewritten(test));
  return [...passing.filter(({ id }) => !hollow.some(({ test }) => test === id)), ...broken];
}

export async function compareBehaviour(
  context: Context,
  edited: readonly EditedTest[],
  hollow: TestFinding[],
): Promise<Compared> {
  const { evidence, experiment, now, old } = context;
  const { base, changes, isTest, harnessEdits, runs, text } = evidence;
  const isPrivate = text.files.some((file) => file.isPrivate && isProduct(file));
  const obstacle = isPrivate
    ? "the change holds code that git will not commit"
    : obstacleToCalls(evidence.recorded.head.sandbox, evidence.confine);
  if (obstacle) {
    const message = `The old and the new code were not compared on other inputs, because ${obstacle}.`;
    return { findings: [], limitations: [{ code: "behaviour_not_compared", message }] };
  }
  const [began, masks] = [performance.now(), masksFor(evidence)];
  const telling = tellingTests(context, edited, hollow);
  // Both versions must run the same tests, and a new test may import what the old code lacks.
  const needsNewCode = runs.base_with_tests.tests?.some(({ group }) => group === "unloadable") ?? true;
  const behaviour = await experiment.compare(needsNewCode ? old : now, {
    before: base,
    paths: changes.flatMap(({ path }) =>
      isTest(path) || harnessEdits.includes(path) || path.startsWith("../") ? [] : path,
    ),
    isSecret: (value) => masks.code(value) !== value,
    witnesses: [now, telling],
  });
  const testFor = ({ reachedBy }: Difference) => reachedBy.find((test) => telling.includes(test))?.id;
  const findings = behaviour.differences.map((difference): TestFinding => {
    const [{ path, line }, test] = [difference, testFor(difference)];
    const message = `${sentenceOf(difference)}. ${test ? `${test} reaches the same lines` : "No test shows this"}`;
    return { code: "behaviour_changed", severity: test ? "info" : "warning", path, line, message };
  });
  const differences = behaviour.differences.map((difference) => {
    const [{ path, line, input, before, after, paste }, test] = [difference, testFor(difference)];
    return {
      ...{ path, line, input: masks.code(input), before: masks.code(before.present), after: masks.code(after.present) },
      ...(test && { tested_by: masks.message(test) }),
      ...(paste && { test: { path: paste.path, text: masks.code(paste.text) } }),
    };
  });
  const seconds = Math.round(performance.now() - began) / 1000;
  const { inputs, functions, calls } = behaviour;
  if (functions.length === 0) return { findings, limitations: [] };
  return {
    findings,
    calls,
    limitations: [limitationOf(behaviour)],
    record: { seconds, inputs, functions, differences },
  };
}

function limitationOf({ inputs, functions }: Behaviour): Limitation {
  const missed = functions.filter(({ reason }) => reason);
  const named = missed.slice(0, 5).map(({ name, reason }) => `${name} (${reason})`);
  const more = missed.length > named.length ? `, and ${missed.length - named.length} more` : "";
  const left = missed.length > 0 ? ` None reached ${named.join(", ")}${more}.` : "";
  const message = `The old and the new code were compared on ${inputs} input(s), and may differ on others.${left}`;
  return { code: "behaviour_sampled", message };
}
