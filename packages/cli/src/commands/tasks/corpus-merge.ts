import { mergeReceipts } from "@counterfoil/qualify";
import { defineCommand } from "../../frame/command.js";
import { indented, verdict } from "./output.js";
import { ROOT_FLAG } from "./task-flags.js";

export default defineCommand({
  operands: ["SHARD..."],
  flags: {
    ...ROOT_FLAG,
    out: {
      value: "DIR",
      help: "The folder for the merged receipts; nothing is written if one is missing, repeated or stale",
    },
  },
  example: "corpus merge --root corpus --out corpus/qualifications shards/*",
  run({ flags: { root, out }, operands }) {
    const merged = mergeReceipts({ root, out, from: operands });
    const { ok, complete, tasks, findings } = merged;
    const tally = `${tasks.length} receipt(s), ${tasks.filter(({ qualified }) => qualified).length} qualified`;
    const headline = complete ? `one receipt for each task: ${tally}` : "the shards do not add up to the corpus";
    return verdict(ok, merged, headline, [
      ...indented(findings),
      ...(complete && out ? [`receipts written to ${out}`] : []),
    ]);
  },
});
