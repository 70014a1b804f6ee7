import { endWork } from "@counterfoil/run";
import { defineCommand, EXIT } from "../../frame/command.js";
import { progressBar } from "../../frame/progress.js";
import { verdictLines } from "../watch/verdict.js";
import { OPEN_WORK_FLAG } from "./open-work-flag.js";

export default defineCommand({
  flags: {
    ...OPEN_WORK_FLAG,
    out: { value: "DIR", help: "The receipts folder (default: the one that begin had)" },
  },
  example: "end",
  async run({ flags: { dir, out } }) {
    const { receipt, path } = await endWork({ dir, out, onProgress: await progressBar("files") });
    return {
      exit: receipt.status === "fail" ? EXIT.fail : EXIT.ok,
      json: receipt,
      stderr: [...verdictLines(receipt), `receipt written to ${path}`],
    };
  },
});
