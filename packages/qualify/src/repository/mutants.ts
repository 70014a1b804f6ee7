import { applyMutant, orderMutants, planMutants } from "@counterfoil/mutate";
import type { Redactor } from "@counterfoil/redact";
import type { Source } from "@counterfoil/trial";
import type { Attempt, CommitTask, Mutation } from "../model.js";
import { addedCode } from "./added-code.js";

interface Planting {
  source: Source;
  /** Trees, both without the hidden tests. */
  base: string;
  fixed: string;
  seconds: number;
  redactor: Redactor;
  grade(tree: string): Promise<Attempt>;
}

/** Grades the fix with one mutant at a time in the lines that it adds. No mutant is begun once the time is up. */
export async function plantMutants(task: CommitTask, planting: Planting): Promise<Mutation> {
  const { source, base, fixed, seconds, redactor, grade } = planting;
  const code = await addedCode(source, fixed, task.fix);
  const texts = new Map(code.map(({ file }) => [file.path, file.text]));
  const mutants = code.flatMap(({ file, lines }) => planMutants(file).filter(({ line }) => lines.has(line)));
  const mutation: Mutation = { seconds, planned: mutants.length, tried: 0, survivors: [] };
  const deadline = Date.now() + seconds * 1000;
  for (const mutant of orderMutants(mutants, task.manifest.fix.sha256)) {
    if (Date.now() > deadline) break;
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
}
