import { readJunitFiles, watchReports } from "../formats/files.js";
import type { RunnerReport } from "../results.js";
import type { Run } from "../runner.js";

interface Build {
  /** Matches the path of one of its build files. */
  file: RegExp;
  reports: string[];
  /** Matches what it prints when the code does not compile, with the cause as its first group. */
  unbuilt: RegExp;
  name: string;
}

/** Finds the XML that a Java build writes of its own accord. */
export async function watchBuild({ dir, tree, hasJunit }: Run, { file, reports, unbuilt, name }: Build) {
  if (hasJunit || !tree.paths.some((path) => file.test(path))) return {};
  const written = await watchReports(reports, dir);
  return {
    async read(output: string): Promise<RunnerReport[]> {
      const found = await readJunitFiles(written());
      const message = unbuilt.exec(output)?.[1];
      if (message === undefined) return found;
      const failure = { label: `${name} build`, outcome: "failed", group: "unloadable", folder: dir, message } as const;
      return [...found, { tests: [{ ...failure, names: [] }] }];
    },
  };
}
