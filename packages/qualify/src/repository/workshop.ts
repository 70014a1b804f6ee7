import { join } from "node:path";
import { errorCode, type Finding, removeFolder } from "@counterfoil/core/internal";
import { Git } from "@counterfoil/exec";
import { type Source, type TestRun, withSource } from "@counterfoil/trial";
import { conditionsOf, scratchFolder } from "../conditions.js";
import { objectsOf } from "./borrowing.js";
import { openEnvironment } from "./environments.js";
import { type Environment, environmentFor, setupFor } from "./lock-files.js";
import { createPool } from "./pool.js";
import { type MakingOptions, type TestCommand, testOptions } from "./test-command.js";

/** A clone, opened for making tasks. Their tests see what they will see when they are graded. */
export interface Workshop {
  source: Source;
  git: Git;
  /** Readies the packages for the tasks of one base. */
  bench(
    base: { commit: string; tree: string },
    runner: TestCommand,
  ): Promise<{ environment?: Environment; findings: Finding[]; test(tree: string): Promise<TestRun> }>;
}

/** One commit's tree is often the next one's baseline, so a few runs are worth holding. */
const RUNS_HELD = 16;

export async function withWorkshop<T>(options: MakingOptions, work: (workshop: Workshop) => Promise<T>): Promise<T> {
  const { dir = ".", signal } = options;
  const conditions = conditionsOf(options);
  const [scratch, pool] = [scratchFolder({}), createPool()];
  const opening = { signal, scratch, store: join(scratch, "trees"), blind: true };
  const runs = new Map<string, Promise<TestRun>>();

  async function bench(source: Source, git: Git, ...[{ commit, tree }, runner]: Parameters<Workshop["bench"]>) {
    const findings: Finding[] = [];
    let environment = await environmentFor(source, tree, runner.setup, source.dir);
    let site = source;
    try {
      const built =
        environment && (await openEnvironment({ environment, commit, ...(await objectsOf(git)) }, conditions));
      if (built) site = await pool.share(built, (use) => withSource({ ...opening, dir: built }, use));
    } catch (error) {
      if (errorCode(error) !== "environment_failed") throw error;
      const message = `${(error as Error).message}; the task uses the clone's packages and its own setup`;
      findings.push({ code: "environment_failed", severity: "info", message });
      environment = undefined;
    }
    const testOnce = async (each: string) => {
      const setup = await setupFor(site, each, runner.setup, environment);
      return site.test(each, { ...testOptions({ ...runner, setup }), confine: conditions.confine });
    };
    const test = (each: string) => {
      const key = JSON.stringify([each, runner.command, site.dir]);
      const run = runs.get(key) ?? testOnce(each);
      runs.set(key, run);
      for (const oldest of [...runs.keys()].slice(0, -RUNS_HELD)) runs.delete(oldest);
      return run;
    };
    return { environment, findings, test };
  }

  try {
    return await withSource({ ...opening, dir }, (source) => {
      const git = new Git(source.dir, { signal });
      return work({ source, git, bench: (...given) => bench(source, git, ...given) });
    });
  } finally {
    await pool.close().finally(() => removeFolder(scratch));
  }
}
