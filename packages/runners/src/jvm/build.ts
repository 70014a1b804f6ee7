// Reads the XML that a Java build writes of its own accord, and ties each test in it to its source.
import { writeFileSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import { groupBy, relativeInside } from "@counterfoil/core/internal";
import { scriptPath } from "../assets.js";
import { readJunitFiles, watchReports } from "../formats/files.js";
import type { ReportedTest, RunnerReport } from "../results.js";
import type { Places, Run, Runner } from "../runner.js";
import type { Module } from "./module.js";

/** What a build tells of the tests whose reports are in one folder. */
export interface Account {
  module?: Module;
  /** The method behind a name in a report, where that name may be a display name. */
  methodOf?(className: string, name: string): string | undefined;
}

interface Build {
  name: string;
  /** Matches the path of one of its build files. */
  file: RegExp;
  reports: string[];
  /** Matches what it prints when the code does not compile, with the cause as its first group. */
  unbuilt: RegExp;
  /** `folder` is as the tests saw it, and `report` is where one of its files can be read. */
  account(folder: string, report: string, places: Places): Promise<Account>;
}

/** An argument holds at most 128 KB. */
const ARGUMENTS = /.{1,60000}/gs;

/** What Maven and Gradle have in common. */
export const onTheJvm = {
  selects: true,
  serves: true,
  isAssertion: ({ message = "" }) => /^([\w.]*(Assert\w*|Failures?\w*|Invoked)\b|\s*expect(ed|ing)\b)/i.test(message),
} satisfies Partial<Runner>;

export const javaFilesOf = ({ tree }: Run) => tree.paths.filter((path) => path.endsWith(".java"));

export async function watchBuild(run: Run, { file, reports, unbuilt, name, account }: Build) {
  const { dir, tree, hasJunit } = run;
  if (!tree.paths.some((path) => file.test(path))) return undefined;
  const sources = javaFilesOf(run).map((path) => join(dir, path));
  if (run.env.COUNTERFOIL_MUTANTS) writeFileSync(join(run.reports, "java.json"), JSON.stringify(sources));
  if (hasJunit) return undefined;
  const written = await watchReports(reports, run);
  const byName = groupBy(sources, (path) => basename(path, ".java"));

  /** A test in another language stays as the report gives it. */
  function placed(test: ReportedTest, folder: string, { methodOf }: Account): ReportedTest {
    const { file: className = "", names } = test;
    const [top = "", ...nested] = className.split("$");
    const steps = (path: string) => relative(folder, path).split("../").length;
    const namesakes = byName.get(top.replace(/.*\./, "")) ?? [];
    const [source] = namesakes
      .filter((path) => namesakes.length === 1 || path.endsWith(`/${top.replaceAll(".", "/")}.java`))
      .sort((a, b) => steps(a) - steps(b));
    if (!source) return test;
    // The rows of a parameterised test share its method, and only run together.
    const methods = names.map((title) => (methodOf?.(className, title) ?? title).replace(/(?<=^[^\s[]+)[[({].*/s, ""));
    const label = [className, ...names].join("::");
    return { ...test, label, file: source, names: [...nested, ...methods], runner: name };
  }

  return async (output: string, places: Places): Promise<RunnerReport[]> => {
    const parts = await Promise.all(
      Array.from(groupBy(written(places), dirname), async ([real, paths]) => {
        const folder = seenAs(real, places);
        const told = await account(folder, paths[0] ?? "", places);
        const found = await readJunitFiles(paths);
        const tests = found.flatMap((report) => report.tests).map((test) => placed(test, folder, told));
        return { tests, fault: found.find(({ fault }) => fault)?.fault, module: told.module };
      }),
    );
    // A module's source may need a library that it does not hand on to those who depend on it.
    const all = parts.flatMap(({ module }) => [module?.classpath ?? [], module?.forCompiler ?? []].flat());
    const launchOf = (module: Module) => {
      const forCompiler = [...new Set(all)].filter((entry) => !module.classpath.includes(entry));
      const words = JSON.stringify({ ...module, forCompiler }).match(ARGUMENTS) ?? [];
      const command = [process.execPath, scriptPath("java-tests.mjs"), name, dir, ...words];
      return { command, cwd: module.cwd, env: run.env };
    };
    const found = parts.map(({ module, ...report }) => ({ ...report, launch: module && launchOf(module) }));
    const message = unbuilt.exec(output)?.[1];
    if (message === undefined) return found;
    const failure = { label: `${name} build`, outcome: "failed", group: "unloadable", folder: dir, message } as const;
    return [...found, { tests: [{ ...failure, names: [] }] }];
  };
}

function seenAs(real: string, places: Places): string {
  for (const [seen, folder] of places) {
    const inner = relativeInside(folder, real);
    if (inner !== undefined) return join(seen, inner);
  }
  return real;
}
