// Do the hidden tests notice a bug in the fix? The engine settles what they catch, and the real grader what is left.
import { inParallel } from "@counterfoil/core/internal";
import { type Experiment, isCaught, LANES, type Outcome, withExperiment } from "@counterfoil/experiment/internal";
import { applyMutant, type Mutant, orderMutants } from "@counterfoil/mutate";
import type { Redactor } from "@counterfoil/redact";
import type { Source, Suite } from "@counterfoil/trial/internal";
import type { Attempt, CommitTask, Mutation } from "../model.js";
import { addedCode } from "./added-code.js";

interface Planting {
  source: Source;
  suite: Suite;
  /** Trees: the first two without the hidden tests, and the fix as it is graded. */
  base: string;
  fixed: string;
  graded: string;
  seconds: number;
  redactor: Redactor;
  grade(tree: string): Promise<Attempt>;
}

/** Plants mutants in the lines that the fix adds. None is begun once the time is up. */
export async function plantMutants(task: CommitTask, planting: Planting): Promise<Mutation> {
  const { source, suite, base, fixed, graded, seconds, redactor, grade } = planting;
  const code = await addedCode(source, fixed, task.fix);
  const texts = new Map(code.map(({ file }) => [file.path, file.text]));

  return withExperiment({ source, suite, tree: graded, isTest: () => false, seconds }, async (experiment) => {
    const planned = await Promise.all(code.map(({ file, lines }) => experiment.mutantsIn(file.path, lines)));
    const mutants = orderMutants(planned.flat(), task.manifest.fix.sha256);
    const outcomes = await tryQuickly(experiment, task, planting, mutants);
    const built = mutants.filter((mutant) => outcomes.get(mutant) !== "unbuilt");
    const open = built.filter((mutant) => !isCaught({ outcome: outcomes.get(mutant) ?? "untried" }));
    const mutation: Mutation = { seconds, planned: built.length, tried: built.length - open.length, survivors: [] };
    for (const mutant of open) {
      if (experiment.isOutOfTime) break;
      const { path, line, description } = mutant;
      const tree = await source.overlay(fixed, { [path]: applyMutant(texts.get(path) ?? "", mutant) });
      mutation.tried++;
      if ((await grade(tree)).outcome !== "pass") continue;
      const from = async (start: string) => redactor.text((await source.diff(start, tree)).toString());
      const patches = { diff: await from(fixed), patch: await from(base) };
      mutation.survivors.push({ path, line, description: redactor.text(description), ...patches });
    }
    mutation.survivors.sort((a, b) => (a.path === b.path ? a.line - b.line : a.path < b.path ? -1 : 1));
    return mutation;
  });
}

/** What the task's listed tests do with each mutant, where their runner can be kept warm. */
async function tryQuickly(
  experiment: Experiment,
  { manifest }: CommitTask,
  { suite, graded }: Planting,
  mutants: Mutant[],
) {
  const outcomes = new Map<Mutant, Outcome>();
  if (mutants.length === 0 || !(await suite.mayMutate())) return outcomes;
  const listed = new Set([...manifest.fail_to_pass, ...manifest.pass_to_pass]);
  const side = experiment.side(graded, (await suite.run(graded)).tests?.filter(({ id }) => listed.has(id)) ?? []);
  const planting = side.tests.length > 0 ? await experiment.plant(mutants, [[side, side.tests]]) : undefined;
  await inParallel(planting ? mutants : [], LANES, async (mutant) => {
    const seen = planting?.reaching(side, mutant) ?? [];
    const tests =
      seen.length === 0 && planting?.isStatic(mutant)
        ? side.tests.filter(({ id }) => manifest.fail_to_pass.includes(id))
        : seen;
    outcomes.set(mutant, (await planting?.try(side, mutant, tests))?.outcome ?? "untried");
  });
  await planting?.close();
  return outcomes;
}
