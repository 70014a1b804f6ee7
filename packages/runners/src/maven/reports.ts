import { readJunitFiles, watchReports } from "../formats/files.js";
import type { RunnerReport } from "../results.js";
import type { Places, Run } from "../runner.js";

interface Build {
  /** Matches the path of one of its build files. */
  file: RegExp;
  reports: string[];
  /** Matches what it prints when the code does not compile, with the cause as its first group. */
  unbuilt: RegExp;
  name: string;
}

/** Finds the XML that a Java build writes of its own accord. */
export async function watchBuild(run: Run, { file, reports, unbuilt, name }: Build) {
  const { dir, tree, hasJunit } = run;
  if (hasJunit || !tree.paths.some((path) => file.test(path))) return {};
  const written = await watchReports(reports, run);
  return {
    async read(output: string, places: Places): Promise<RunnerReport[]> {
      const found = await readJunitFiles(written(places));
      const message = unbuilt.exec(output)?.[1];
      if (message === undefined) return found;
      const failure = { label: `${name} build`, outcome: "failed", group: "unloadable", folder: dir, message } as const;
      return [...found, { tests: [{ ...failure, names: [] }] }];
    },
  };
}
