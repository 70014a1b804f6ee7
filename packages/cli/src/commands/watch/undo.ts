import { undoReceipt } from "@counterfoil/run";
import { defineCommand, EXIT } from "../../frame/command.js";
import { findingLine } from "../../frame/output.js";

const DONE = { restored: "restored", removed: "removed", mode_restored: "restored the permissions of" };
const WOULD = { restored: "would restore", removed: "would remove", mode_restored: "would restore the permissions of" };

export default defineCommand({
  operands: ["RECEIPT"],
  flags: {
    dir: { value: "DIR", help: "The folder to restore (default: the one that was watched)" },
    all: { help: "Undo the changes in scope too" },
    "dry-run": { help: "Say what would be done, and do nothing" },
  },
  example: "undo receipts/20260908T121251Z-4f2c9a1b.json --dry-run",
  run({ flags, operands: [receipt] }) {
    const result = undoReceipt(receipt, { dir: flags.dir, all: flags.all, dryRun: flags["dry-run"] });
    const verbs = result.dry_run ? WOULD : DONE;
    const lines = result.undone.map(
      ({ path, action, replaced }) =>
        `${verbs[action]} ${path}${replaced ? ` (what was there is kept at ${replaced})` : ""}`,
    );
    return {
      exit: result.ok ? EXIT.ok : EXIT.fail,
      json: result,
      stdout: lines.length === 0 && result.ok ? ["nothing to undo"] : lines,
      stderr: result.findings.map((finding) => findingLine(finding)),
    };
  },
});
