import { mkdtempSync } from "node:fs";
import { join, relative } from "node:path";
import { relativeInside } from "@counterfoil/core/internal";
import { isPackages } from "@counterfoil/runners/internal";
import { type Ended, launch } from "./launch.js";
import { replayOf } from "./mutants/surroundings.js";
import { complaintOf, problemOf, setupProblem } from "./problems.js";
import { prepareStage, type Site, type Stage } from "./stage.js";
import { DEFAULT_TIMEOUT_SECONDS, type TestOptions, type TestRun } from "./test-run.js";

/** Runs the command on a tree. */
export async function runTests(site: Site, tree: string, options: TestOptions): Promise<TestRun> {
  const { run, isNarrowed } = await runStaged(site, tree, options);
  // A package may use another that it does not declare, and which was then not built.
  const isUnbuilt = run.problem?.code === "setup_failed" || run.tests?.some(({ group }) => group === "unloadable");
  return isNarrowed && isUnbuilt ? runTests(site, tree, { ...options, packages: "all" }) : run;
}

async function runStaged(site: Site, tree: string, options: TestOptions) {
  const { setup, only, env = process.env, timeout = DEFAULT_TIMEOUT_SECONDS } = options;
  const { disk } = await site.pool.grounds.current();
  const borrowed = disk.ignored.some(isPackages) || env.VIRTUAL_ENV !== undefined;
  return site.pool.use({ tree, setup, env }, async (lent): Promise<{ run: TestRun; isNarrowed: boolean }> => {
    const stage = await prepareStage(site, lent, tree, options);
    const { isNarrowed } = stage;
    try {
      if ("failedSetup" in stage)
        return { run: toRun(stage.failedSetup, null, setupProblem(stage.failedSetup, timeout)), isNarrowed };
      const folder = options.keepsReplay ? mkdtempSync(join(site.pool.scratch, "run-")) : undefined;
      const ended = await launch({ ...stage.launch, folder });
      const { launches = [], ...run } = await resultsOf(stage, ended);
      if (folder) Object.assign(run, { replay: replayOf(lent.workspace, launches, ended.writes) });
      return { run: { ...run, borrowed, ...((only || isNarrowed) && { selected: true }) }, isNarrowed };
    } finally {
      stage.release();
    }
  });
}

async function resultsOf({ reporting, places, launch: { redactor, timeout, workspace } }: Stage, ended: Ended) {
  const output = `${ended.stdout.text}\n${ended.stderr.text}`;
  const results = await reporting.read(output, ended.exitCode, places(ended.writes));
  const { fault: _, unfinished = [], tests: reported, installed = [], ...facts } = results ?? {};
  // The test that was running at the deadline may not be the slow one, so it is not counted as failed.
  const tests = reported
    ?.filter((test) => !ended.timedOut || !unfinished.includes(test))
    .map((test) => (test.message ? { ...test, message: redactor.text(test.message) } : test));
  const loaded = Array.from(reporting.loaded(), ([path, { ctime, threads }]) => ({
    path: relativeInside(workspace.root, path) ? relative(workspace.dir, path) : path,
    isNew: ctime >= workspace.readyAt,
    threads: [...threads],
  }));
  return {
    ...toRun(ended, tests ?? null, problemOf(ended, timeout, results)),
    ...facts,
    ...(loaded.length > 0 && { loaded }),
    installed: installed.filter((folder) => !folder.startsWith(`${workspace.folder}/`)),
  };
}

function toRun(ended: Ended, tests: TestRun["tests"], problem: TestRun["problem"]): TestRun {
  const { exitCode, signal, seconds, stdout, stderr, escaped, sandbox } = ended;
  const has = (outcome: string) => tests?.some((test) => test.outcome === outcome);
  const passed = exitCode === 0 && !problem && (tests === null || (has("passed") === true && !has("failed")));
  const facts = { stdout, stderr, complaint: complaintOf(ended), borrowed: false, sandbox, escaped };
  return { passed, tests, ...(problem && { problem }), exitCode, signal, seconds, ...facts };
}
