import { endWork } from "@counterfoil/run";
import { defineCommand, EXIT } from "../../frame/command.js";
import { progressBar } from "../../frame/progress.js";
import { RECEIPT_FLAGS } from "../shared-flags.js";
import { verdictLines } from "../watch/verdict.js";
import { OPEN_WORK_FLAG } from "./open-work-flag.js";

export default defineCommand({
  flags: {
    ...OPEN_WORK_FLAG,
    out: { value: "DIR", help: "The folder for the receipt (default: the one given to begin)" },
    sign: RECEIPT_FLAGS.sign,
  },
  example: "end",
  async run({ flags: { dir, out, sign } }) {
    const { receipt, path } = await endWork({ dir, out, sign, onProgress: await progressBar("files") });
    return {
      exit: receipt.status === "fail" ? EXIT.fail : EXIT.ok,
      json: receipt,
      stderr: [...verdictLines(receipt), `receipt written to ${path}`],
    };
  },
});
