import { mkdtempSync } from "node:fs";
import { join } from "node:path";
import { launch } from "../launch.js";
import { complaintOf } from "../problems.js";
import { prepareStage, type Site } from "../stage.js";
import type { TestOptions } from "../test-run.js";
import { type Mutated, type Replay, replayOf } from "./surroundings.js";
import { type Observed, takeHits } from "./worker.js";

export interface ObservedOnce extends Observed {
  /** All that the run printed. */
  output: string;
  exitCode: number | null;
  /** Set where the whole command was run. */
  replay?: Replay;
}

/** Runs tests with mutants in a new process, in a new sandbox. */
export async function runOnce(
  site: Site,
  tree: string,
  options: TestOptions,
  mutated: Mutated,
  stop: AbortSignal,
): Promise<ObservedOnce> {
  const lent = await site.pool.borrow({ tree, setup: options.setup, env: options.env ?? process.env });
  const stage = await prepareStage(site, lent, tree, { ...options, mutated });
  try {
    const keeps = !mutated.launch && mutated.state !== undefined;
    const folder = keeps ? mkdtempSync(join(site.pool.scratch, "run-")) : undefined;
    const ended = "failedSetup" in stage ? stage.failedSetup : await launch({ ...stage.launch, stop, folder });
    const output = `${ended.stdout.text}\n${ended.stderr.text}`;
    const facts = {
      output,
      exitCode: ended.exitCode,
      ms: ended.seconds * 1000,
      loadingMs: 0,
      complaint: complaintOf(ended),
    };
    if ("failedSetup" in stage) return { ...facts, tests: [], answer: "done", hits: "", buildErrors: output };
    const results = await stage.reporting.read(output, ended.exitCode, stage.places(ended.writes));
    const answer = ended.timedOut ? "hung" : ended.signal || results?.fault || !results ? "died" : "done";
    const replay = keeps ? replayOf(lent.workspace, results?.launches ?? [], ended.writes) : undefined;
    return { ...facts, tests: results?.tests ?? [], answer, hits: takeHits(stage.reporting.reports), replay };
  } finally {
    stage.release();
    lent.giveBack();
  }
}
