import { gateAssuranceSpecs, readObservations, receiptsFolderOf } from "@counterfoil/assurance/internal";
import { UsageError } from "@counterfoil/core/internal";
import { loadPublicKey } from "@counterfoil/receipts";
import { EXIT } from "../../frame/command.js";
import { findingLines } from "../record/finding-lines.js";
import { patternsOf } from "../shared-flags.js";
import { RECORD_FLAGS } from "./evidence-flags.js";
import { defineSpecCommand } from "./spec-command.js";

const EXITS = { pass: EXIT.ok, fail: EXIT.fail, stale: EXIT.stale };

export default defineSpecCommand({
  flags: {
    "require-observed": { help: "Also block on any obligation that is not confirmed for this very tree" },
    ...RECORD_FLAGS,
    receipts: { value: "DIR", help: "Where --require-observed finds receipts (default: receipts)" },
    ignore: { value: "PATTERNS", repeats: true, help: "Leave out the specs at these paths" },
  },
  example: "spec gate --require-observed",
  async run({ flags }) {
    const { root, key, "require-observed": required } = flags;
    if (key && !required) throw new UsageError("usage", "--key needs --require-observed");
    const keys = key?.map(loadPublicKey);
    const record = required
      ? await readObservations(flags.receipts ?? receiptsFolderOf(root), { root, keys })
      : undefined;
    const result = gateAssuranceSpecs({ root, ignore: patternsOf(flags.ignore), requireObserved: record });
    const passed = required
      ? "valid, bound and confirmed on this tree"
      : "valid and bound; observations were not checked";
    const stdout = [
      `[${result.status.toUpperCase()}] ${result.specs.length} spec(s): ${result.ok ? passed : "blocked"}`,
      ...findingLines(result.findings),
    ];
    return { exit: EXITS[result.status], json: result, stdout };
  },
});
