import { ingestAgentRun, reconcileAgentRun } from "@counterfoil/agent-run";
import { isFailure, receiptsFolderOf } from "@counterfoil/assurance/internal";
import { loadPublicKey } from "@counterfoil/receipts";
import { defineCommand, EXIT } from "../../frame/command.js";
import { findingLines } from "../record/finding-lines.js";
import { columns } from "./columns.js";
import { RECORD_FLAGS, standingText } from "./evidence-flags.js";
import { refusal } from "./spec-command.js";

const EXITS = { pass: EXIT.ok, unverified: EXIT.ok, fail: EXIT.fail, stale: EXIT.stale };
const UNREADABLE = ["file_not_found", "not_a_file", "permission_denied", "io_error"];

export default defineCommand({
  operands: ["FILE"],
  flags: {
    ...RECORD_FLAGS,
    receipts: { value: "DIR", help: "The receipts to set the claims beside (default: receipts)" },
  },
  example: "agent-run reconcile checkout.agent-run.json --receipts receipts",
  async run({ flags: { root, receipts, key }, operands: [path] }) {
    const run = ingestAgentRun(path, { root });
    if (isFailure(run)) return { ...refusal(run), exit: UNREADABLE.includes(run.code) ? EXIT.noVerdict : EXIT.fail };
    const result = await reconcileAgentRun(run, receipts ?? receiptsFolderOf(root), {
      root,
      keys: key?.map(loadPublicKey),
    });
    const corroborated = result.items.filter(({ verdict }) => verdict === "corroborated").length;
    const rows = [
      ...result.items.map((item) => [
        item.item_id,
        item.verdict,
        `claimed ${item.claimed}`,
        `observed ${standingText(item)}`,
      ]),
      ...result.unclaimed.map((item) => [item.item_id, "-", "no claim", `observed ${standingText(item)}`]),
    ];
    const stdout = [
      `[${result.status.toUpperCase()}] ${result.run_id}: ${corroborated} of ${result.items.length} claim(s) corroborated`,
      ...columns(rows, "  "),
      ...findingLines(result.findings),
    ];
    return { exit: EXITS[result.status], json: result, stdout };
  },
});
