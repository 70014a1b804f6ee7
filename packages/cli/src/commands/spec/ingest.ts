import { ingestAgentRun } from "@counterfoil/agent-run";
import { isFailure } from "@counterfoil/assurance/internal";
import { EXIT } from "../../frame/command.js";
import { columns } from "./columns.js";
import { defineSpecCommand, ROOT_FLAG, refusal } from "./spec-command.js";

export default defineSpecCommand({
  operands: ["FILE"],
  flags: ROOT_FLAG,
  example: "agent-run ingest checkout.agent-run.json",
  run({ flags, operands: [path] }) {
    const run = ingestAgentRun(path, flags);
    if (isFailure(run)) return refusal(run);
    const stdout = [
      `[UNVERIFIED] ${run.run_id}: a self_report by ${run.claimant.name} on ${run.spec_pin.path}; nothing in it was observed`,
      ...columns(
        run.claimed_items.map(({ item_id, status }) => [item_id, `claimed ${status}`]),
        "  ",
      ),
      ...run.gaps.map(({ code, message }) => `warning: ${message} [${code}]`),
    ];
    return { exit: EXIT.ok, json: run, stdout };
  },
});
