// Which tests run a file or a line? Each mutant's switch notes the tests that pass by it, and none is turned on.
import { CounterfoilError, decodeText, UsageError } from "@counterfoil/core/internal";
import { SANDBOX_ADVICE } from "@counterfoil/exec/internal";
import { type Experiment, withExperiment } from "@counterfoil/experiment";
import { createMatcher } from "@counterfoil/scope/internal";
import { parseSource } from "@counterfoil/syntax";
import { withSource } from "@counterfoil/trial";
import { openSuite } from "./open-suite.js";
import type { CheckOptions } from "./options.js";

export interface ReachOptions extends Pick<CheckOptions, "dir" | "base" | "command" | "signal" | "onStep"> {
  /** A source file, from the project's folder. */
  path: string;
  /** From 1. Default: any line. */
  line?: number;
}

export interface Reach {
  path: string;
  /** What was watched. A line where no mutant fits is widened to the function that holds it. */
  lines: { from: number; to: number };
  /** Some of it runs as the code loads, where no one test can be seen to reach it. */
  runs_on_load: boolean;
  /** Redacted ids. */
  tests: string[];
  /** How many tests could not be watched, because they fail, are skipped or cannot run alone. */
  unwatched: number;
}

/** Runs the tests of the working tree, and lists those that reach some code. */
export function testsReaching(options: ReachOptions): Promise<Reach> {
  const { dir = ".", path, line, signal, onStep } = options;
  return withSource({ dir, signal }, async (source) => {
    const tree = await source.workingTree();
    const bytes = await source.read(tree, path);
    if (!bytes) throw new CounterfoilError("file_not_found", `the project has no file ${path}`);
    const file = await parseSource(path, decodeText(bytes));
    const last = file?.text.trimEnd().split("\n").length ?? 0;
    if (!file) throw new UsageError("usage", `${path} is in a language that Counterfoil cannot parse`);
    if (line !== undefined && !(line >= 1 && line <= last))
      throw new UsageError("usage", `${path} has lines 1 to ${last}`);
    const holders = file.root.all("function").filter((node) => line && node.line <= line && line <= node.endLine);
    const spans = [{ line: line ?? 1, endLine: line ?? last }, ...holders.reverse()];

    const { suite, settings, redactor } = await openSuite(source, options);
    if (!(await suite.mayMutate()))
      throw new CounterfoilError("no_reach", `this machine has no sandbox; ${SANDBOX_ADVICE}`);
    const isTest = createMatcher(settings.tests);
    onStep?.("running the tests");
    const { paths } = await source.files(tree);
    const run = suite.readCache(tree, paths) ?? (await suite.run(tree));
    suite.writeCache(tree, paths, run);
    const results = run.tests ?? [];

    return withExperiment({ source, suite, tree, isTest, seconds: settings.timeout }, async (experiment) => {
      const { lines, mutants } = await firstWithMutants(experiment, path, spans);
      const side = experiment.side(tree, results);
      if (side.tests.length === 0)
        throw new CounterfoilError("no_reach", "no test both passes and can be run by itself");
      onStep?.("watching what each test runs");
      const planting = await experiment.plant(mutants, [[side, side.tests]]);
      if (!planting) throw new CounterfoilError("no_reach", "the time ran out; raise timeout in counterfoil.json");
      const reaching = new Set(mutants.flatMap((mutant) => planting.reaching(side, mutant)));
      const watched = side.tests.filter((test) => planting.failureOf(side, test) === undefined);
      return {
        path,
        lines,
        runs_on_load: mutants.some((mutant) => planting.isStatic(mutant)),
        tests: side.tests.filter((test) => reaching.has(test)).map(({ id }) => redactor.text(id)),
        unwatched: results.filter(({ group }) => !group).length - watched.length,
      };
    });
  });
}

async function firstWithMutants(experiment: Experiment, path: string, spans: { line: number; endLine: number }[]) {
  for (const { line: from, endLine: to } of spans) {
    const mutants = await experiment.mutantsIn(
      path,
      new Set(Array.from({ length: to - from + 1 }, (_, at) => from + at)),
    );
    if (mutants.length > 0) return { lines: { from, to }, mutants };
  }
  throw new UsageError("usage", `there is no code to watch there in ${path}; name a line of the product's own logic`);
}
