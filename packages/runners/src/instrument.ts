import { mkdirSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { groupBy } from "@counterfoil/core/internal";
import { isManifest } from "./configuration.js";
import { readJunitFiles, watchReports } from "./formats/files.js";
import { joinRepeats } from "./formats/repeats.js";
import { TapReader } from "./formats/tap.js";
import { type IdContext, identify, pathIn } from "./ids.js";
import { RUNNERS, runnerNamed, runnerOf } from "./registry.js";
import { installHooks } from "./reporting/hooks.js";
import { joinReports, type Load, readLoads, readOwnReports } from "./reporting/reader.js";
import type { ReportedTest, RunnerReport, TestRef, TestResult } from "./results.js";
import type { Environment, Places, Run, Selection } from "./runner.js";
import { selectionOf } from "./selection.js";
import type { Launch } from "./serving/protocol.js";
import { readManifest } from "./wrappers/manifest.js";
import { type CommandStep, followCommand } from "./wrappers/steps.js";

export interface InstrumentOptions extends Pick<Run, "dir" | "tree" | "command" | "env" | "places">, IdContext {
  /** An empty folder for this run's reports and shims. */
  scratch: string;
  /** Patterns for the JUnit XML that the command writes. */
  junit: readonly string[];
  /** A runner that cannot select runs all its tests. */
  only?: readonly TestRef[];
  /** Has each Node and Python note the files that it runs. */
  logsLoads?: boolean;
}

export interface Results extends Pick<RunnerReport, "fault" | "installed"> {
  tests: TestResult[];
  /** The tests that were under way when the runner died. They are also in `tests`, as failed. */
  unfinished: TestResult[];
  stoppedEarly: boolean;
  cutFiles: string[];
  /** The runner of each report. */
  runners: string[];
  /** How each of those runners was started, with the files that it reported. */
  launches: (Launch & { runner: string; files: string[] })[];
}

/** A command made ready to report, and the way to its results once it has ended. */
export interface Instrumented {
  command: string[];
  env: Environment;
  onStdout(chunk: Buffer): void;
  /** The folder of the run's reports. */
  reports: string;
  /** For a runner that stays warm: names the tests of its next request. */
  select(only: readonly TestRef[]): Promise<void>;
  /** Likewise: gives what our hooks have reported since the last call. */
  take(): Promise<{ tests: TestResult[]; buildErrors?: string }>;
  /** The absolute path of each file that ran as code. Empty without `logsLoads`. */
  loaded(): Map<string, Load>;
  /** Undefined if nothing reported, so that only the exit code speaks. */
  read(output: string, exitCode: number | null, places: Places): Promise<Results | undefined>;
}

const BAIL_FLAG = /(^|\s)(--bail|--?fail-?fast)(?![= ](0|false)\b)([=\s]|$)/m;
const MAX_PACKAGES = 1000;
const TAP_WRITER = /^(prove|bats|tap|zora|pg_prove)$/;

export async function instrument(options: InstrumentOptions): Promise<Instrumented> {
  const { dir, scratch, junit, only } = options;
  const run: Run = { ...options, reports: join(scratch, "reports"), hasJunit: junit.length > 0 };
  mkdirSync(run.reports, { recursive: true });
  const select = async (tests?: readonly TestRef[]) =>
    writeFileSync(join(run.reports, "selection.json"), JSON.stringify(tests ? await selectionFor(tests, run) : null));
  await select(only);
  const hooked = installHooks(run, join(scratch, "bin"));
  const prepared = await Promise.all(RUNNERS.map((runner) => runner.prepare?.(run)));
  const written = run.hasJunit ? await watchReports(junit, run) : undefined;
  const loads = join(scratch, "loads");
  const tapReader = new TapReader();

  async function read(output: string, exitCode: number | null, places: Places): Promise<Results | undefined> {
    const own = readOwnReports(run.reports);
    const hooks = await Promise.all(
      own.map(({ runner, report }) => runnerNamed(runner)?.complete?.(report, run) ?? report),
    );
    // If our hook reported for a runner, its other reports are not needed.
    const unhooked = await Promise.all(
      RUNNERS.map(async ({ name }, at) => {
        const found = own.some(({ runner }) => runner === name) ? [] : await prepared[at]?.read?.(output, places);
        return (found ?? []).map((report) => ({ runner: name, report }));
      }),
    );
    const reports = [...hooks, ...unhooked.flat().map(({ report }) => report)];
    const runners = [...own, ...unhooked.flat()].map(({ runner }) => runner);
    const tap = tapReader.end();
    const report = written
      ? await namedReport(written(places), junit, joinReports(hooks), options)
      : await foundReport(reports, tap, run);
    if (!report) return undefined;
    const unfinished = (report.unfinished ?? []).map((test) => ({
      ...test,
      message: "the runner died while this test ran",
    }));
    // A runner that lists a failure and still exits with 0 has tried that test again.
    const ended = written && exitCode === 0 ? joinRepeats(report.tests, ({ runner }) => !runner) : report.tests;
    const tests = identify([...ended, ...unfinished], options);
    const hasFailed = tests.some(({ outcome }) => outcome === "failed");
    return {
      tests,
      unfinished: tests.slice(ended.length),
      fault: report.fault,
      installed: report.installed,
      stoppedEarly: report.stoppedEarly || (hasFailed && looksStopped(stripVTControlCharacters(output), run.command)),
      cutFiles: (report.cutFiles ?? []).map((path) => pathIn(dir, path)),
      runners,
      launches: reports.flatMap(({ launch, tests: its }, at) => {
        const files = [...new Set(its.flatMap(({ file }) => (file ? pathIn(dir, file) : [])))];
        return launch ? { ...launch, runner: runners[at] ?? "", files } : [];
      }),
    };
  }

  return {
    command: hooked.command,
    env: Object.assign(
      { ...run.env },
      hooked.env,
      ...prepared.map((each) => each?.env),
      await loadsEnv(options, loads),
    ),
    reports: run.reports,
    select,
    async take() {
      const own = readOwnReports(run.reports, { removes: true });
      const whole = joinReports(
        await Promise.all(own.map(({ runner, report }) => runnerNamed(runner)?.complete?.(report, run) ?? report)),
      );
      const buildErrors = own.find(({ report }) => report.buildErrors)?.report.buildErrors;
      return { tests: identify(whole.tests, options), buildErrors };
    },
    loaded: () => readLoads(loads),
    onStdout: (chunk) => tapReader.write(chunk),
    read,
  };
}

async function loadsEnv({ logsLoads, tree }: InstrumentOptions, log: string): Promise<Environment> {
  if (!logsLoads) return { COUNTERFOIL_LOADS: undefined };
  const manifests = tree.paths.filter(isManifest).slice(0, MAX_PACKAGES);
  const names = await Promise.all(manifests.map(async (path) => (await readManifest(tree, path)).name ?? []));
  return { COUNTERFOIL_LOADS: log, COUNTERFOIL_OWN_PACKAGES: names.flat().join(" ") };
}

async function selectionFor(only: readonly TestRef[], run: Run): Promise<Selection> {
  let selection = selectionOf(only, run.dir);
  for (const runner of RUNNERS) selection = (await runner.select?.(selection, run)) ?? selection;
  return selection;
}

/** The user's XML gives the ids. Where our hooks saw the very same tests, they add what XML leaves out. */
async function namedReport(
  paths: string[],
  junit: readonly string[],
  hooks: RunnerReport,
  place: IdContext,
): Promise<RunnerReport> {
  if (paths.length === 0) return { tests: [], fault: `the run wrote no report that matches ${junit.join(", ")}` };
  const named = joinReports(await readJunitFiles(paths));
  const seen = groupBy(hooks.tests, ({ label, names }) => label ?? names.join(" "));
  const labels = identify(named.tests, place).map(({ key = "" }) => key.slice(0, key.indexOf("\0")));
  const tests = named.tests.map((test, index): ReportedTest => {
    const twins = seen.get(labels[index] ?? "") ?? [];
    const at = twins.findIndex(({ outcome }) => outcome === test.outcome);
    const [twin] = twins.splice(Math.max(at, 0), 1);
    // A failure in either account is a failure.
    return twin
      ? { ...twin, label: labels[index], project: undefined, ...(test.outcome === "failed" && { outcome: "failed" }) }
      : test;
  });
  // Some writers leave out a file that failed to load.
  const isListed = ({ file = "" }: ReportedTest) =>
    tests.some((test) => test.group && pathIn(place.dir, test.file ?? "") === pathIn(place.dir, file));
  const unlisted = [...seen.values()].flat().filter((test) => test.group === "unloadable" && !isListed(test));
  return { ...hooks, tests: [...tests, ...unlisted], unfinished: [], fault: named.fault ?? hooks.fault };
}

async function foundReport(
  reports: RunnerReport[],
  tap: RunnerReport | undefined,
  run: Run,
): Promise<RunnerReport | undefined> {
  if (reports.length === 0) {
    const fault = runnerOf(run.command[1] === "-c" ? (run.command[2] ?? "").split(" ") : run.command)?.whenSilent;
    return tap ?? (fault === undefined ? undefined : { tests: [], fault });
  }
  const joined = joinReports(reports);
  if (!tap || tap.fault || joined.printedTap) return joined;
  // Beside a runner's own report, TAP counts only if the command also starts something that writes it.
  const { steps } = await followCommand(run.tree, run.command);
  const isRunners = steps.some(({ runner, words }) => runner && words.some((word) => /\btap\b/.test(word)));
  return !isRunners && steps.some(writesTap) ? joinReports([joined, tap]) : joined;
}

function writesTap({ words, runner, script }: CommandStep, _: number, steps: CommandStep[]): boolean {
  const isWrapper = steps.some((each) => each.within === script && each.runner);
  const isTestScript = script !== undefined && !isWrapper && /(^|\/)(t|tests?)\/|\btap\b|[._-]test\./.test(script);
  return !runner && (TAP_WRITER.test(basename(words[0] ?? "")) || isTestScript);
}

function looksStopped(output: string, command: readonly string[]): boolean {
  // A package manager echoes the script that it runs.
  const commands = [command.join(" "), ...(output.match(/^[>$] .*/gm) ?? [])];
  return commands.some((each) => BAIL_FLAG.test(each)) || RUNNERS.some(({ stopsEarly }) => stopsEarly?.test(output));
}
