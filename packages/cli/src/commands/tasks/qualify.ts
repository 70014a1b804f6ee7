import { qualifyOnSlurm } from "@counterfoil/benchmark";
import { UsageError } from "@counterfoil/core/internal";
import { type CorpusResult, parseShard, qualifyCorpus, qualifyTask, type TaskResult } from "@counterfoil/qualify";
import { positiveInteger, positiveNumber } from "../../frame/arguments.js";
import { defineCommand, EXIT, type Outcome } from "../../frame/command.js";
import { progressBar } from "../../frame/progress.js";
import { SANDBOX_FLAGS, sandboxOptions } from "../confine-flags.js";
import { RECEIPT_FLAGS } from "../shared-flags.js";
import { indented } from "./output.js";
import { SLURM_FLAGS, slurmNote, slurmOptions, unitOf } from "./slurm-flags.js";
import { CLONE_FLAG, ROOT_FLAG } from "./task-flags.js";

export default defineCommand({
  flags: {
    ...ROOT_FLAG,
    task: { value: "ID", help: "One task" },
    all: { help: "Every task" },
    out: { value: "PATH", help: "A file for the latest receipt; with --all, a folder that gets TASK_ID.json" },
    receipts: { value: "DIR", help: "The receipts folder, which keeps every qualification (default: receipts)" },
    jobs: { value: "N", help: "How many runs may overlap (default: one for each core, one for each task)" },
    repeat: { value: "N", help: "How often to run a repository task without its fix, and with it (default: 2)" },
    "max-hunks": { value: "N", help: "How many hunks of a fix to revert (default: 20)" },
    mutate: { value: "SECONDS", help: "Try mutants of each fix for this long, and show those that the tests miss" },
    resume: { help: "Skip tasks that have a receipt and have not changed since" },
    shard: {
      value: "I/N",
      help: "With --all, do only part I of N, counting from 1; auto/N takes I from the CI or cluster job",
    },
    ...SLURM_FLAGS,
    ...CLONE_FLAG,
    sign: RECEIPT_FLAGS.sign,
    ...SANDBOX_FLAGS,
  },
  example: "qualify --root corpus --all --out corpus/qualifications",
  async run({ flags, interruption }) {
    const { root, task, all, out, receipts, resume, dir, sign } = flags;
    if ((task === undefined) === !all) throw new UsageError("usage", "give either --task ID or --all");
    const slurm = slurmOptions(flags);
    if ((flags.shard ?? slurm) && !all) throw new UsageError("usage", "--shard and --slurm go with --all");
    const shard = flags.shard === undefined ? undefined : parseShard(flags.shard);
    const bar = await progressBar(unitOf(slurm, "tasks"));
    const options = {
      ...{ root, out, receipts, resume, dir, sign },
      ...sandboxOptions(flags),
      jobs: positiveInteger("jobs", flags.jobs),
      repeat: positiveInteger("repeat", flags.repeat),
      maxHunks: positiveInteger("max-hunks", flags["max-hunks"]),
      mutate: flags.mutate === "0" ? 0 : positiveNumber("mutate", flags.mutate),
      signal: interruption(),
      onProgress: (done: number, total: number) => bar?.(Math.floor(done * 10) / 10, total),
    };
    try {
      if (task !== undefined) return ofTask(await qualifyTask({ ...options, task }));
      const all = { ...options, shard };
      return { ...ofCorpus(await (slurm ? qualifyOnSlurm(all, slurm) : qualifyCorpus(all))), ...slurmNote(slurm) };
    } finally {
      bar?.(1, 1);
    }
  },
});

function taskLines({
  task_id,
  qualified,
  state,
  detail,
  findings,
  survivors = [],
}: CorpusResult["tasks"][number]): string[] {
  const tag = qualified ? "PASS" : state === "no_verdict" ? "UNKNOWN" : "FAIL";
  const patches = survivors.flatMap(({ diff }) => diff.slice(diff.indexOf("--- ")).trimEnd().split(/\r?\n/));
  const shown = patches.map((line) => `    ${line.replaceAll("\t", "  ")}`);
  return [
    `[${tag}] ${task_id}: ${state === "ran" && !qualified ? "not qualified" : detail}`,
    ...indented(findings),
    ...shown,
  ];
}

function ofTask(result: TaskResult): Outcome {
  const { qualified, receipt, recorded, findings } = result;
  const [first] = findings;
  return {
    exit: qualified ? EXIT.ok : EXIT.fail,
    json: receipt ?? { ok: false, code: first?.code, message: `${first?.path}: ${first?.message}`, findings },
    stdout: [...taskLines(result), ...(recorded ? [`receipt written to ${recorded}`] : [])],
  };
}

function ofCorpus(result: CorpusResult): Outcome {
  const { ok, tasks, findings } = result;
  const unqualified = tasks.filter(({ qualified }) => !qualified);
  const isOnlyUnknown = unqualified.length > 0 && unqualified.every(({ state }) => state === "no_verdict");
  const resumed = tasks.filter(({ state }) => state === "resumed").length;
  const tally = `${tasks.length - unqualified.length} of ${tasks.length} task(s) qualified${resumed > 0 ? `; ${resumed} resumed` : ""}`;
  return {
    exit: ok ? EXIT.ok : isOnlyUnknown ? EXIT.noVerdict : EXIT.fail,
    json: result,
    stdout:
      findings.length > 0
        ? ["[FAIL] the corpus was refused", ...indented(findings)]
        : [...tasks.flatMap(taskLines), tally],
  };
}
