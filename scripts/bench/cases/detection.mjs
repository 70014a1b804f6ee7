import { output } from "../../lib/workspace.mjs";

/** It counts right and wrong verdicts, and times nothing. */
export default function () {
  output(process.execPath, ["scripts/measure-changes.mjs"], { stdio: "inherit" });
}
