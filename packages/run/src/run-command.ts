import { existsSync, statSync } from "node:fs";
import { type Finding, realLocation } from "@counterfoil/core/internal";
import { type Execution, execute } from "@counterfoil/exec";
import {
  loadSigningKey,
  prepareReceiptsFolder,
  type RunReceipt,
  readConfig,
  type WrittenReceipt,
} from "@counterfoil/receipts/internal";
import { createRedactor } from "@counterfoil/redact";
import { prepareGuard } from "./guard.js";
import { listRefs, lostRefFindings } from "./lost-refs.js";
import { observeSince, snapshotUnder, type TreeObservation } from "./observe.js";
import { type Account, draftReceipt, storeReceipt } from "./receipt.js";
import { settleRules } from "./rules.js";
import type { RunOptions } from "./run-options.js";
import { explainRedirects, ledgerBytes, ledgerFindings } from "./surroundings.js";
import { keepFiles } from "./undo/keep.js";

/** Runs a command in `dir` between two snapshots. Whatever happens to the command, a receipt is written. */
export async function runCommand(options: RunOptions): Promise<WrittenReceipt<RunReceipt>> {
  const { dir = ".", command, env, stdin, tty, echo, signal, onProgress } = options;
  const config = readConfig(dir);
  const rules = settleRules(options, config);
  const redactor = createRedactor({ env, patterns: rules.redact });
  rules.task = redactor.text(rules.task);
  const key = options.sign === undefined ? undefined : loadSigningKey(options.sign);
  const timeout = options.timeout ?? config.timeout;
  const started = { started_at: new Date().toISOString(), command: redactor.argv(command), timeout, tty: Boolean(tty) };
  const conclude = (seen: TreeObservation, rest: Partial<Account>) =>
    storeReceipt(draftReceipt(rules, seen, { ...started, ...rest }), rules, seen, key);

  // Looked at first, since a receipts folder inside it would bring it into being.
  const dirExists = existsSync(dir) && statSync(dir).isDirectory();
  prepareReceiptsFolder(rules.out);
  if (!dirExists) {
    const findings = [launchFailure(redactor.text(`there is no folder ${dir} to run it in`))];
    return conclude({ findings, limitations: [] }, { seconds: 0 });
  }
  const guard = prepareGuard(options, rules.out, redactor);
  const [refs, before] = await Promise.all([listRefs(realLocation(dir)), snapshotUnder(dir, rules, onProgress)]);
  if (rules.undoable) keepFiles(before, onProgress);
  // A signal that came while we were reading is delivered now, and keeps the command from starting.
  for (const _ of [1, 2]) await new Promise(setImmediate);

  const [stdout, stderr] = [redactor.capture(), redactor.capture()];
  const ledgerBefore = ledgerBytes(rules.out);
  const ran = await execute({
    ...{ command, env, stdin, tty, echo, signal },
    ...guard?.start(before.root),
    cwd: before.root,
    timeoutMs: timeout === undefined ? undefined : timeout * 1000,
    onStdout: stdout.write,
    onStderr: stderr.write,
  });
  const launchError = ran.launchError && redactor.text(ran.launchError);
  const [refsAfter, seen] = await Promise.all([listRefs(before.root), observeSince(before, rules, { onProgress })]);
  seen.findings = [
    ...explainRedirects(seen.findings, before.root),
    ...ledgerFindings(rules.out, ledgerBefore),
    ...(await lostRefFindings(refs, refsAfter, seen)),
  ];
  return conclude(seen, {
    ...accountOf({ ...ran, launchError }, timeout, Boolean(tty)),
    beyond: guard?.conclude(ran),
    ...(!tty && { stdout: stdout.end(), stderr: stderr.end() }),
  });
}

function launchFailure(cause: string): Finding {
  return { code: "launch_failed", severity: "error", message: `could not launch the command: ${cause}` };
}

function accountOf(ran: Execution, timeout: number | undefined, tty: boolean): Partial<Account> {
  const escaped = "A process that the command started may still be running, and may change more.";
  const uncaptured = "The command had the terminal, so its output was not captured.";
  const survivors = `${ran.survivors} process(es) outlived the command, and were ended before the second snapshot`;
  return {
    exit_code: ran.exitCode,
    signal: ran.signal,
    timed_out: ran.timedOut,
    seconds: ran.seconds,
    findings: [...howItEnded(ran, timeout), ...(ran.survivors > 0 ? [warning("survivors_ended", survivors)] : [])],
    limitations: [
      ...(tty ? [{ code: "output_not_captured", message: uncaptured }] : []),
      ...(ran.escaped ? [{ code: "process_escaped", message: escaped }] : []),
    ],
  };
}

function howItEnded({ exitCode, signal, launchError, timedOut, interrupted }: Execution, timeout?: number): Finding[] {
  if (exitCode === null && signal === null) return [launchFailure(launchError ?? "interrupted before it started")];
  if (timedOut) return [warning("timed_out", `the command was stopped at its deadline of ${timeout} s`)];
  if (interrupted) return [warning("interrupted", "the command was interrupted")];
  if (signal) return [warning("command_failed", `the command was ended by ${signal}`)];
  return exitCode === 0 ? [] : [warning("command_failed", `the command exited with ${exitCode}`)];
}

const warning = (code: string, message: string): Finding => ({ code, severity: "warning", message });
