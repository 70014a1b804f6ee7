// Whether a project's tests need its build, learnt by running them without it and with it.
import { detectBuild, isPackages } from "@counterfoil/runners/internal";
import type { Source, TestOptions, TestRun } from "@counterfoil/trial/internal";

export interface Build {
  line: string;
  isNeeded: boolean;
  /** How the build itself went wrong. */
  fault?: string;
}

const passesOf = ({ tests }: TestRun) => tests?.filter(({ outcome }) => outcome === "passed").length ?? 0;

export const lacksProgram = ({ problem }: TestRun, [program = ""]: readonly string[]) =>
  !program.includes("/") && problem?.message.startsWith(`${program} was not found`) === true;

/** Runs the tests, and again after a build if they fail or run an old one. Gives the run that counts. */
export async function tryWithBuild(
  source: Source,
  tree: string,
  options: TestOptions,
  onTry: (line: string, because: string) => void,
): Promise<{ run: TestRun; build?: Build }> {
  const [run, files] = [await source.test(tree, options), await source.files(tree)];
  const tracked = new Set(files.paths);
  const isBuilt = (path: string) => !tracked.has(path) && !/^\.*\//.test(path) && !path.split("/").some(isPackages);
  const leftovers = ({ loaded = [] }: TestRun) =>
    loaded.filter(({ path, isNew }) => !isNew && isBuilt(path) && !path.endsWith(".py")).length;
  const isDoubted = !run.passed || leftovers(run) > 0;
  const found =
    isDoubted &&
    !options.setup &&
    run.problem?.code !== "timed_out" &&
    !lacksProgram(run, options.command) &&
    (await detectBuild(files));
  if (!found) return { run };

  const { line, because } = found;
  onTry(line, `the tests ${run.passed ? "run files that git ignores" : "do not pass"}, and ${because}`);
  const built = await source.test(tree, { ...options, setup: line });
  if (built.problem?.code === "setup_failed")
    return { run, build: { line, isNeeded: false, fault: `failed (${built.complaint})` } };
  const isNeeded =
    passesOf(built) > passesOf(run) ||
    (built.passed && !run.passed) ||
    (passesOf(built) === passesOf(run) && leftovers(built) < leftovers(run));
  return { run: isNeeded ? built : run, build: { line, isNeeded } };
}
