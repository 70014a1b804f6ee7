import { availableParallelism } from "node:os";
import { CounterfoilError, errorCode, inParallel, realLocation, UsageError } from "@counterfoil/core/internal";
import { Git } from "@counterfoil/exec";
import { readConfig } from "@counterfoil/receipts/internal";
import { type Source, settleSuite, withSource } from "@counterfoil/trial/internal";
import { throwIfInterrupted } from "../attempts.js";
import { refusalFindings } from "../model.js";
import { checkShard, isInShard, type Shard } from "../shard.js";
import { hasTask, makeTask } from "./make.js";
import { openJournal, type Skipped } from "./mining-journal.js";
import { provenanceIn, wordsOf } from "./provenance.js";
import { requireTestedFix, splitCommit } from "./split.js";
import { findCommand, type MakingOptions, testCommand } from "./test-command.js";
import { withWorkshop } from "./workshop.js";

export interface MineOptions extends MakingOptions {
  /** `A..B`, or one revision for all the history that leads to it. */
  range: string;
  shard?: Shard;
  /** Stops at this many tasks. The newest commits come first. */
  limit?: number;
  /** Default: one for each core. */
  jobs?: number;
  /** Tries again the commits that an earlier call skipped. */
  fresh?: boolean;
  onProgress?(done: number, total: number): void;
}

export interface Mined {
  /** Ids, newest first, with those that an earlier call made. */
  made: string[];
  skipped: Skipped[];
  /** How many commits an earlier call had settled. */
  resumed: number;
}

const idOf = (commit: string) => commit.slice(0, 12);

/** Makes a task of each commit on the first-parent line that fixes a test. A merge stands for its whole branch. */
export async function mineTasks(options: MineOptions): Promise<Mined> {
  const { root, dir = ".", shard, signal, limit = Infinity, jobs = availableParallelism() } = options;
  if (shard) checkShard(shard);
  if (!(limit >= 1 && jobs >= 1)) throw new UsageError("usage", "limit and jobs count from 1");
  const config = readConfig(dir);
  const { tests, ...settings } = settleSuite(options, config);
  const given = options.command?.length ? options.command : config.test;

  return withWorkshop(options, async (workshop) => {
    const { source, git } = workshop;
    const commits = (await commitsIn(source, git, options.range)).filter((id) => !shard || isInShard(idOf(id), shard));
    const journal = openJournal([realLocation(root), source.dir, given, tests, settings], options.fresh);
    const mined: Mined = { made: [], skipped: [], resumed: 0 };

    const mine = async (commit: string): Promise<string | Skipped> => {
      throwIfInterrupted(signal);
      const id = idOf(commit);
      const earlier = hasTask(root, id) ? id : journal.get(commit);
      if (earlier) mined.resumed++;
      if (earlier) return earlier;
      try {
        await requireTestedFix(source, commit, tests);
        const command = given ?? (await findCommand(source, (await source.commit(commit)).tree, config));
        const runner = testCommand(command, settings);
        const split = await splitCommit(source, commit, tests, runner);
        const extensions = { origin: await provenanceIn(source.dir, commit) };
        await makeTask(workshop, { root, id, runner, tests, split, extensions, ...(await wordsOf(git, commit)) });
        return id;
      } catch (error) {
        // An old commit may lack the script that the command starts, or the machine a program that it gets later.
        const code = errorCode(error);
        if (code === "launch_failed" || code === "shallow_clone")
          return { commit, code, message: (error as Error).message };
        const [{ code: refused = "refused", message = "" } = {}] = refusalFindings(error);
        return journal.add({ commit, code: refused, message });
      }
    };

    let done = 0;
    // A batch is no larger than the tasks still wanted, so the same commits are chosen on any number of cores.
    while (done < commits.length && mined.made.length < limit) {
      const batch = commits.slice(done, done + limit - mined.made.length);
      const settled = await inParallel(batch, jobs, async (commit) => {
        const result = await mine(commit);
        done++;
        options.onProgress?.(done, commits.length);
        return result;
      });
      for (const each of settled) typeof each === "string" ? mined.made.push(each) : mined.skipped.push(each);
    }
    // With no task at all, the likely cause is the set-up, which the user will fix before the next call.
    if (mined.made.length === 0 && !shard) journal.forget();
    return mined;
  });
}

/** The commits that mining tries, newest first. */
export function commitsToMine({ dir = ".", range, signal }: MineOptions): Promise<string[]> {
  return withSource({ dir, signal }, (source) => commitsIn(source, new Git(source.dir, { signal }), range));
}

async function commitsIn(source: Source, git: Git, range: string): Promise<string[]> {
  const [, from, to = ""] = /^(?:(.*?)\.\.\.?)?(.*)$/s.exec(range) ?? [];
  if (range === "") throw new CounterfoilError("unknown_revision", "the range is empty; give A..B, or HEAD for all");
  const end = (await source.commit(to || "HEAD")).commit;
  const start = from === undefined ? [] : [`^${(await source.commit(from || "HEAD")).commit}`];
  return (await git.line(["rev-list", "--first-parent", end, ...start, "--"])).match(/\w+/g) ?? [];
}
