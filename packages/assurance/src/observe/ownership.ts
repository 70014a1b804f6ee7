// Which of a run's results are those of an AssuranceSpec's oracle.
import { memoize } from "@counterfoil/core/internal";
import { definitionsOf, type TestDefinition } from "@counterfoil/syntax/internal";
import type { TestResult } from "@counterfoil/trial";
import type { Project } from "../project.js";
import { isAtOrUnder } from "./bench.js";
import { treePath } from "./falsifier.js";
import type { Oracle } from "./oracle.js";

/** An `evaluator_ref`, taken apart. */
export interface Place {
  ref: string;
  /** A file or a folder. */
  path: string;
  /** What follows `::`, which names one test or one group in the file. */
  test?: string;
  /** The tests in the file's source, whose titles a run may fill in. */
  written?: readonly TestDefinition[];
}

export async function placeOf(ref: string, project: Project): Promise<Place> {
  const [whole, at] = [treePath(ref), ref.indexOf("::")];
  if (at < 0 || project.paths.some((path) => isAtOrUnder(path, whole))) return { ref: whole, path: whole };
  const [path, test] = [treePath(ref.slice(0, at)), ref.slice(at + 2)];
  return { ref: `${path}::${test}`, path, test, written: (await project.parse(path))?.tests };
}

/**
 * Runners give a test's place as a path from the root or from a folder of their own, or as a dotted class name.
 * A place that fits no file in the tree says as little as none, so it counts only if the command was made for this oracle.
 */
export function oracleAt(
  { path, test, written = [] }: Place,
  paths: readonly string[],
  hasOwnCommand: boolean,
): Oracle {
  const ownsPlace = memoize((place: string | undefined) => {
    const files = place === undefined ? [] : filesMeantBy(place, paths);
    return files.length === 0 ? hasOwnCommand : files.some((each) => isAtOrUnder(each, path));
  });
  const isMeant = ({ names = [] }: TestResult) =>
    test === undefined ||
    isNamed(names, test) ||
    definitionsOf(written, names).some(({ definition }) => definition.titlePattern && isNamed(definition.names, test));
  const owns = (result: TestResult) => ownsPlace(result.file) && isMeant(result);
  return {
    defined: paths.filter((each) => isAtOrUnder(each, path)).map((file) => ({ file, names: test?.split(/::| > /) })),
    testsIn: memoize((run) => run.tests?.filter(owns) ?? []),
  };
}

/** A name also stands for the tests inside it, and for each row of its table. */
function isNamed(names: readonly string[], name: string): boolean {
  return names.some((_, depth) =>
    ["::", " > ", "/"].some((joint) => {
      const own = names.slice(0, depth + 1).join(joint);
      return own === name || own.startsWith(`${name}[`);
    }),
  );
}

function filesMeantBy(place: string, paths: readonly string[]): string[] {
  if (paths.includes(place) || place.startsWith("../")) return [place];
  const endsIn = (path: string, tail: string) => `/${path}`.endsWith(`/${tail}`);
  const byPath = paths.filter((path) => endsIn(path, place));
  // No class name ends in a script's extension, so this is a file that the run made.
  if (byPath.length > 0 || /\.(py|[cm]?[jt]sx?)$/.test(place)) return byPath.length > 0 ? byPath : [place];
  const parts = place.split(/[.$]/);
  for (let length = parts.length; length > 0; length--) {
    const module = parts.slice(0, length).join("/");
    const byModule = paths.filter((path) => endsIn(path.replace(/\.[^./]+$/, ""), module));
    if (byModule.length > 0) return byModule;
  }
  return [];
}
