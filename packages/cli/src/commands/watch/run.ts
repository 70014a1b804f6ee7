import { constants } from "node:os";
import type { RunReceipt } from "@counterfoil/receipts";
import { runCommand } from "@counterfoil/run";
import { positiveNumber } from "../../frame/arguments.js";
import { defineCommand, EXIT } from "../../frame/command.js";
import { CONFINE_FLAGS, confineOptions } from "../confine-flags.js";
import { RECEIPT_FLAGS, TIMEOUT_FLAG } from "../shared-flags.js";
import { verdictLines } from "./verdict.js";
import { WATCH_FLAGS, watchOptions } from "./watch-flags.js";

export default defineCommand({
  flags: {
    ...WATCH_FLAGS,
    ...RECEIPT_FLAGS,
    ...TIMEOUT_FLAG,
    ...CONFINE_FLAGS,
    trace: { help: "Record writes, connections and programs beyond the folder (needs strace)" },
    tty: { help: "Hand the terminal to an interactive command; its output is not captured" },
    quiet: { help: "Capture the command's output without showing it" },
    "ignore-exit-code": { help: "Exit 0 rather than 4 when the command fails but stays in scope" },
  },
  wraps: "required",
  example: 'run --task "fix the auth bug" --declare app/auth.py -- python fix_auth.py',
  async run({ flags, command, interruption }) {
    const sharesTerminal = flags.tty === true && process.stdin.isTTY;
    const { receipt, path } = await runCommand({
      ...(await watchOptions(flags)),
      ...confineOptions(flags),
      trace: flags.trace,
      command,
      sign: flags.sign,
      timeout: positiveNumber("timeout", flags.timeout),
      stdin: "inherit",
      tty: flags.tty && (flags.json ? "stderr" : true),
      echo: flags.quiet ? undefined : { stdout: flags.json ? process.stderr : process.stdout, stderr: process.stderr },
      signal: interruption({ leaveKeysToChild: sharesTerminal }),
    });
    const byCtrlC = 128 + constants.signals.SIGINT;
    // The sandbox reports a signal as an exit code.
    const cancelled = receipt.signal === "SIGINT" || (receipt.settings.confine && receipt.exit_code === byCtrlC);
    return {
      exit: sharesTerminal && cancelled ? byCtrlC : exitFor(receipt, flags["ignore-exit-code"]),
      json: receipt,
      stderr: [
        ...(endsMidLine(receipt, flags.quiet) ? [""] : []),
        ...verdictLines(receipt),
        `receipt written to ${path}`,
      ],
    };
  },
});

function exitFor({ status, exit_code, timed_out }: RunReceipt, ignoreExitCode = false): number {
  if (status === "fail") return EXIT.fail;
  return ignoreExitCode || (exit_code === 0 && !timed_out) ? EXIT.ok : EXIT.commandFailed;
}

/** Whether the verdict would otherwise be glued to the command's last words. */
function endsMidLine({ stdout, stderr }: RunReceipt, quiet = false): boolean {
  const shown = process.stdout.isTTY && process.stderr.isTTY ? [stdout, stderr] : [stderr];
  return !quiet && shown.some((output) => output?.text && !output.text.endsWith("\n"));
}
