import { type AttemptResult, runAgent, runAgentOnSlurm } from "@counterfoil/benchmark/internal";
import { UsageError } from "@counterfoil/core/internal";
import { positiveInteger, positiveNumber } from "../../frame/arguments.js";
import { defineCommand } from "../../frame/command.js";
import { confineOptions } from "../confine-flags.js";
import { RECEIPT_FLAGS } from "../shared-flags.js";
import { exitFor, indented, withProgress } from "./output.js";
import { SLURM_FLAGS, slurmNote, slurmOptions, unitOf } from "./slurm-flags.js";
import { BATCH_FLAGS, batchOptions, CLONE_FLAG, ROOT_FLAG } from "./task-flags.js";

export default defineCommand({
  flags: {
    ...ROOT_FLAG,
    task: { value: "ID", help: "One task" },
    all: { help: "Every task" },
    name: { value: "NAME", required: true, help: "The agent's name on the leaderboard" },
    model: { value: "NAME", help: "The model that the agent uses, for the leaderboard" },
    attempts: { value: "K", help: "Attempts at each task, counting those already in --out (default: 1)" },
    timeout: { value: "SECONDS", help: "Stop an attempt that takes longer, and grade what it left (default: 1800)" },
    ...BATCH_FLAGS,
    ...SLURM_FLAGS,
    ...RECEIPT_FLAGS,
    ...CLONE_FLAG,
    "allow-write": {
      value: "PATH",
      repeats: true,
      help: "A path outside its checkout where the agent's writes are kept",
    },
    "no-network": { help: "Leave the agent and the tests no network but a loopback of their own" },
    confine: { help: "Run no agent on a machine that has no sandbox" },
    unconfined: { help: "Run the agent with no sandbox; the leaderboard then says so" },
  },
  wraps: "required",
  example: "task run --root corpus --all --attempts 3 --name mine -- my-agent {prompt}",
  async run({ flags, command, interruption }) {
    const { root, task, all, name, model, unconfined, out, sign, dir } = flags;
    const slurm = slurmOptions(flags);
    if ((task === undefined) === !all) throw new UsageError("usage", "give either --task ID or --all");
    if ((flags.shard ?? slurm) && !all) throw new UsageError("usage", "--shard and --slurm go with --all");
    const options = {
      ...{ root, task, name, model, unconfined, out, sign, dir, command },
      ...batchOptions(flags),
      ...confineOptions(flags),
      attempts: positiveInteger("attempts", flags.attempts),
      timeout: positiveNumber("timeout", flags.timeout),
      signal: interruption(),
    };
    const result = await withProgress(unitOf(slurm, "attempts"), (onProgress) =>
      slurm ? runAgentOnSlurm({ ...options, onProgress }, slurm) : runAgent({ ...options, onProgress }),
    );
    const { attempts, findings } = result;
    const count = (wanted: string) => attempts.filter(({ status }) => status === wanted).length;
    const [unchecked, resumed] = [count("unverified"), attempts.filter((each) => each.resumed).length];
    const suspect = attempts.filter(({ doubts }) => doubts.length > 0).length;
    const tally = [
      `${name}: ${count("pass")} of ${attempts.length} attempt(s) passed`,
      suspect > 0 && `${suspect} of those are suspect`,
      unchecked > 0 && `${unchecked} could not be checked`,
      resumed > 0 && `${resumed} resumed`,
    ];
    return {
      exit: exitFor({ failed: count("fail"), unchecked }),
      json: result,
      ...slurmNote(slurm),
      stdout: [...attempts.map(attemptLine), ...indented(findings), tally.filter(Boolean).join("; ")],
    };
  },
});

function attemptLine({ task_id, attempt, status, detail, doubts, notes }: AttemptResult): string {
  const tag = doubts.length > 0 ? "REVIEW" : { pass: "PASS", fail: "FAIL", unverified: "UNKNOWN" }[status];
  return `[${tag}] ${task_id}, attempt ${attempt}: ${[detail, ...notes].join("; ")}${doubts.length > 0 ? `, but see ${doubts.join(", ")}` : ""}`;
}
