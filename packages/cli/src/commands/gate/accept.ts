import { spawnSync } from "node:child_process";
import { acceptFindings, causeWithId, lastCheck, revokeFindings } from "@counterfoil/check/internal";
import { CounterfoilError, realLocation, UsageError } from "@counterfoil/core/internal";
import { findingLine, reviewOf, type ShownFinding } from "@counterfoil/report/internal";
import { agentAtWork } from "@counterfoil/run/internal";
import { defineCommand, EXIT } from "../../frame/command.js";
import { printLines } from "../../frame/output.js";
import { isYes, withQuestions } from "../../frame/questions.js";
import { DIR_FLAG, RECEIPT_FLAGS } from "../shared-flags.js";
import { trialOutcome } from "./trial-output.js";

const misuse = (message: string) => new UsageError("usage", message);

export default defineCommand({
  operands: ["ID...?"],
  flags: {
    reason: { value: "TEXT", help: "Why the change is right as it is (on a terminal, you are asked)" },
    all: { help: "Accept every finding of the last check that can be accepted" },
    by: { value: "NAME", help: "Who accepts (default: your name in git)" },
    revoke: { help: "Take back an earlier acceptance, so that the next check shows the finding again" },
    ...DIR_FLAG,
    ...RECEIPT_FLAGS,
  },
  example: 'accept 3fa91c2 --reason "Members now ship for free"',
  async run({ flags, operands }) {
    const { dir = ".", out, sign } = flags;
    if (flags.revoke) {
      if (operands.length === 0) throw misuse("name the findings to take back by their ids");
      const revoked = await revokeFindings({ dir, out, ids: operands });
      const said =
        revoked.length > 0
          ? `took back ${revoked.join(", ")}; check again for the verdict`
          : "none of them was accepted";
      return { exit: EXIT.ok, json: { ok: true, revoked }, stdout: [said] };
    }
    const refuseAgent = () => {
      const agent = agentAtWork(realLocation(dir));
      const advice = "Only a person accepts a finding, once the agent has stopped or its session has ended";
      if (agent) throw new CounterfoilError("turn_open", `a turn of ${agent} is open in this folder. ${advice}`);
    };
    refuseAgent();
    if (flags.all && operands.length > 0) throw misuse("give either ids or --all");
    const open = reviewOf((await lastCheck({ dir, out })).receipt).findings.filter(({ acceptable }) => acceptable);
    if (operands.length === 0 && open.length === 0) throw misuse("the last check has no finding that can be accepted");

    const named = flags.all ? open.map(({ id = "" }) => id) : operands;
    const { ids, reason } = await complete(open, named, flags.reason);
    if (ids.length === 0) return { exit: EXIT.ok, json: { ok: true }, stdout: ["nothing was accepted"] };
    const written = await acceptFindings({ dir, out, sign, ids, reason, by: flags.by ?? userName(dir) });
    const causes = new Set(ids.map((typed) => causeWithId(written.receipt, typed)));
    const accepted = [...causes].flatMap(({ id, accepted }) =>
      accepted ? `${id} is accepted by ${accepted.by}: ${accepted.reason}` : [],
    );
    const closing = [...accepted, "No test was run: this verdict is for the files as they were last checked"];
    return trialOutcome(written, { flags, closing, isRepeat: true });
  },
});

/** Asks for what the command line leaves out. */
async function complete(open: ShownFinding[], named: string[], given: string | undefined) {
  if (named.length > 0 && given !== undefined) return { ids: named, reason: given };
  if (!process.stdin.isTTY) {
    const ids = open.map(({ id }) => id).join(", ");
    throw misuse(
      named.length > 0 ? "say why, with --reason TEXT" : `name the findings by their ids (${ids}), or pass --all`,
    );
  }
  return withQuestions("nothing was accepted", async (ask) => {
    const ids = [...named];
    for (const finding of open.filter(({ id = "" }) => named.length === 0 || named.includes(id))) {
      printLines("stderr", [findingLine(finding)]);
      if (named.length === 0 && isYes(await ask(`Accept ${finding.id}? [y/N]`))) ids.push(finding.id ?? "");
    }
    let reason = given ?? "";
    while (ids.length > 0 && reason === "") reason = await ask("Why is it right as it is?");
    return { ids, reason };
  });
}

function userName(cwd: string): string {
  const { stdout } = spawnSync("git", ["config", "user.name"], { cwd, encoding: "utf8" });
  return stdout?.trim() || process.env.USER || "the user";
}
