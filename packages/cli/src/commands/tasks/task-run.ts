import { type AttemptResult, runAgent } from "@counterfoil/benchmark";
import { UsageError } from "@counterfoil/core";
import { positiveInteger, positiveNumber } from "../../frame/arguments.js";
import { defineCommand } from "../../frame/command.js";
import { CONFINE_FLAGS, confineOptions } from "../confine-flags.js";
import { RECEIPT_FLAGS } from "../shared-flags.js";
import { exitFor, indented, withProgress } from "./output.js";
import { BATCH_FLAGS, batchOptions, CLONE_FLAG, ROOT_FLAG } from "./task-flags.js";

export default defineCommand({
  flags: {
    ...ROOT_FLAG,
    task: { value: "ID", help: "One task" },
    all: { help: "Every task" },
    name: { value: "NAME", required: true, help: "The agent's name on the leaderboard" },
    attempts: { value: "K", help: "Attempts at each task, counting those already in --out (default: 1)" },
    timeout: { value: "SECONDS", help: "Stop an attempt that takes longer, and grade what it left (default: 1800)" },
    ...BATCH_FLAGS,
    ...RECEIPT_FLAGS,
    ...CLONE_FLAG,
    ...CONFINE_FLAGS,
  },
  wraps: "required",
  example: "task run --root corpus --all --attempts 3 --name mine --confine -- my-agent {prompt}",
  async run({ flags, command, interruption }) {
    const { root, task, all, name, out, sign, dir } = flags;
    if ((task === undefined) === !all) throw new UsageError("usage", "give either --task ID or --all");
    if (flags.shard !== undefined && !all) throw new UsageError("usage", "--shard goes with --all");
    const options = {
      ...{ root, task, name, out, sign, dir, command },
      ...batchOptions(flags),
      ...confineOptions(flags),
      attempts: positiveInteger("attempts", flags.attempts),
      timeout: positiveNumber("timeout", flags.timeout),
      signal: interruption(),
    };
    const result = await withProgress("attempts", (onProgress) => runAgent({ ...options, onProgress }));
    const { attempts, findings } = result;
    const count = (wanted: string) => attempts.filter(({ status }) => status === wanted).length;
    const [unchecked, resumed] = [count("unverified"), attempts.filter((each) => each.resumed).length];
    const tally = [
      `${name}: ${count("pass")} of ${attempts.length} attempt(s) passed`,
      unchecked > 0 && `${unchecked} could not be checked`,
      resumed > 0 && `${resumed} resumed`,
    ];
    return {
      exit: exitFor({ failed: count("fail"), unchecked }),
      json: result,
      stdout: [...attempts.map(attemptLine), ...indented(findings), tally.filter(Boolean).join("; ")],
    };
  },
});

function attemptLine({ task_id, attempt, status, detail, doubts }: AttemptResult): string {
  const tag = doubts.length > 0 ? "REVIEW" : { pass: "PASS", fail: "FAIL", unverified: "UNKNOWN" }[status];
  return `[${tag}] ${task_id}, attempt ${attempt}: ${detail}${doubts.length > 0 ? `, but see ${doubts.join(", ")}` : ""}`;
}
