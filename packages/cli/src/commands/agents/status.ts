import { workStatus } from "@counterfoil/run";
import { defineCommand, EXIT } from "../../frame/command.js";
import { progressBar } from "../../frame/progress.js";
import { verdictLines } from "../watch/verdict.js";
import { OPEN_WORK_FLAG } from "./open-work-flag.js";

export default defineCommand({
  flags: OPEN_WORK_FLAG,
  example: "status",
  async run({ flags }) {
    // It is no receipt yet, and must not be taken for one.
    const { schema_version: _, ...soFar } = await workStatus({
      dir: flags.dir,
      onProgress: await progressBar("files"),
    });
    return { exit: soFar.status === "fail" ? EXIT.fail : EXIT.ok, json: soFar, stderr: verdictLines(soFar) };
  },
});
