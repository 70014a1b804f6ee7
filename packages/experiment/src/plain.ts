// Tries an edit as anyone could: written into the file, with the tests in a new process. Nothing is reported without this.
import { groupBy } from "@counterfoil/core/internal";
import type { ObservedOnce, TestResult } from "@counterfoil/trial/internal";
import { type Budget, CORES } from "./budget.js";
import type { Texts } from "./code.js";
import { failuresAmong, joined, judge, keyOf, only, type Result } from "./outcome.js";
import { launchFor, type Side } from "./side.js";

const MAX_OUTPUT = 4000;

export interface Proof extends Result {
  /** What the tests printed. */
  output: string;
  exitCode: number | null;
  seconds: number;
}

export interface PlainOptions {
  budget: Budget;
  dir: string;
  /** If only a `pass` will be used, a failure needs no control. If a `failure` is likely, its control runs beside it. */
  seeks?: "pass" | "failure";
  /** The tree of a side with these files in it, for tests that run what the command builds. */
  baked?(side: Side, files: Record<string, Buffer>): Promise<string>;
}

/** `tests` undefined stands for the whole suite. A test that fails in the sandbox even with no edit is left out. */
export async function tryPlainly(
  side: Side,
  texts: Texts,
  tests: readonly TestResult[] | undefined,
  options: PlainOptions,
): Promise<Proof> {
  const { budget, dir, baked, seeks } = options;
  const judged = tests ?? side.passing;
  const plain = await side.plainRun(judged);
  const timeout = 10 + 5 * plain.seconds + (plain.selected && !tests ? budget.msLeft / 1000 : 0);

  async function run(edits: Texts, asked: readonly TestResult[], isWhole: boolean, byCommand: boolean) {
    const files = await side.filesWith(edits);
    const launches = groupBy(asked, (test) => (byCommand ? undefined : launchFor(plain.replay, test, dir)));
    // The command runs every runner.
    const parts = launches.has(undefined) ? new Map([[undefined, [...asked]]]) : launches;
    const tree = baked ? await baked(side, files) : side.tree;
    const once = async (launch: ReturnType<typeof launchFor>, own: TestResult[]) => {
      const mutated = { files: baked ? {} : files, ...(launch && { launch, replay: plain.replay }) };
      const selected = isWhole ? undefined : byCommand ? own.map(({ file }) => ({ file })) : own;
      const within = (seconds: number) =>
        budget.onCore(() => side.suite.runMutated(tree, mutated, { only: selected, timeout: seconds }, budget.signal));
      const observed = await within(timeout);
      // The time may have gone into a build.
      return observed.answer === "hung" && observed.tests.length === 0 ? within(4 * timeout) : observed;
    };
    return Promise.all(Array.from(parts, async ([launch, own]) => ({ own, observed: await once(launch, own) })));
  }

  for (const byCommand of baked ? [true] : [false, true]) {
    const early = seeks === "failure" && CORES > 1 ? run({}, judged, false, byCommand) : undefined;
    const [parts] = await Promise.all([run(texts, judged, !tests, byCommand), early]);
    const failed = parts.flatMap(({ own, observed }) => failuresAmong(own, observed));
    const controls = failed.length > 0 && seeks !== "pass" ? await (early ?? run({}, failed, false, byCommand)) : [];
    if (budget.signal.aborted) break;
    const blind = new Set(controls.flatMap(({ own, observed }) => failuresAmong(own, observed)).map(keyOf));
    // The runner may need what wraps it, or a test its neighbours.
    if (blind.size > 0 && !byCommand && (tests || blind.size === judged.length)) continue;
    if (blind.size === judged.length) break;
    const results = parts.map(({ own, observed }) =>
      resultOf(
        own.filter((test) => !blind.has(keyOf(test))),
        observed,
        blind.size > 0,
      ),
    );
    return { ...results.reduce(joined, only("survived")), ...factsOf(parts.map(({ observed }) => observed)) };
  }
  return { ...only("untried"), ...factsOf([]) };
}

function factsOf(runs: ObservedOnce[]) {
  const { exitCode = null } = runs.find((run) => run.exitCode !== 0) ?? runs[0] ?? {};
  const seconds = Math.round(Math.max(0, ...runs.map(({ ms }) => ms))) / 1000;
  return {
    output: runs
      .map(({ output }) => output)
      .join("\n")
      .slice(-MAX_OUTPUT),
    exitCode,
    seconds,
  };
}

function resultOf(tests: TestResult[], observed: ObservedOnce, hasBlind: boolean): Result {
  const unloadable = observed.tests.some(({ group, names }) => group === "unloadable" && !names?.length);
  const isUnbuilt =
    (unloadable || observed.tests.length === 0) &&
    observed.answer !== "hung" &&
    !observed.tests.some(({ group }) => !group);
  if (isUnbuilt) return only("unbuilt");
  // A hook that needs a service fails in any case.
  return judge(tests, hasBlind ? { ...observed, tests: observed.tests.filter(({ group }) => !group) } : observed);
}
