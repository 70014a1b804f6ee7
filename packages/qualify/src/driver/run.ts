import { mkdtempSync } from "node:fs";
import { dirname } from "node:path";
import { realLocation } from "@counterfoil/core/internal";
import { type Execution, executeSandboxed, type SandboxKind } from "@counterfoil/exec/internal";
import { throwIfInterrupted } from "../attempts.js";
import type { Attempt, Conditions, DriverTask, Phase } from "../model.js";
import { type Judged, judgeOutput, withoutResult } from "./judge.js";

const MAX_STREAM_BYTES = 262_144;
const GRACE_MS = 250;
/** How a death by TERM looks from outside bubblewrap. */
const TERMINATED = 143;

export interface DriverRun {
  workspace: string;
  phase: Phase | "agent_run";
  number: number;
  /** For Node, before the driver's path. */
  nodeOptions: string[];
  /** What those options read, and a sandbox must therefore show. */
  reads: string[];
}

export async function runDriver(
  task: DriverTask,
  run: DriverRun,
  conditions: Conditions,
): Promise<Attempt & { escaped: boolean; sandbox: SandboxKind }> {
  const { confine, redactor, signal } = conditions;
  const { workspace, phase, number, nodeOptions, reads } = run;
  const cwd = dirname(task.driver.path);
  const flooded = new AbortController();
  const stream = (kept?: Buffer[]) => {
    const capture = redactor.capture();
    let bytes = 0;
    const write = (chunk: Buffer) => {
      bytes += chunk.length;
      capture.write(chunk);
      if (bytes > MAX_STREAM_BYTES) flooded.abort();
      else kept?.push(chunk);
    };
    const end = () => {
      const output = capture.end();
      return { ...output, text: output.text.replaceAll(workspace, "WORKSPACE").replaceAll(cwd, ".") };
    };
    return { write, end };
  };
  const printed: Buffer[] = [];
  const [stdout, stderr] = [stream(printed), stream()];
  const guarded = [realLocation(conditions.root), ...reads];
  // The driver needs the corpus, but a solution that it loads must not find the fix there.
  const hidden = phase === "agent_run" ? [realLocation(task.fixFile)] : [];
  const sandbox = { folder: mkdtempSync(`${workspace}-`), writable: [workspace], guarded, hidden };
  const ended = await executeSandboxed(confine, sandbox, {
    command: [
      process.execPath,
      ...nodeOptions,
      task.driver.path,
      workspace,
      task.id,
      task.inputs.acceptance_contract ?? "",
      phase,
      `${number}`,
    ],
    cwd,
    env: { PATH: process.env.PATH ?? "/usr/bin:/bin" },
    markInPath: true,
    sockets: true,
    timeoutMs: task.acceptance.driver.timeout_ms,
    graceMs: GRACE_MS,
    signal: signal ? AbortSignal.any([signal, flooded.signal]) : flooded.signal,
    onStdout: stdout.write,
    onStderr: stderr.write,
  });
  throwIfInterrupted(signal);

  const output = { stdout: stdout.end(), stderr: stderr.end() };
  const wasTerminated = ended.signal === "SIGTERM" || (ended.sandbox === "bubblewrap" && ended.exitCode === TERMINATED);
  const { cause, results, ...judged } =
    uncleanEnd(task, ended, { flooded: flooded.signal.aborted, wasTerminated, stderr: output.stderr.text }) ??
    judgeOutput(task, Buffer.concat(printed), phase === "baseline");
  const clean = (text: string) => redactor.text(text).replaceAll(workspace, "WORKSPACE");
  return {
    ...judged,
    cause: cause && clean(cause),
    exit_code: ended.exitCode,
    signal: ended.signal,
    seconds: ended.seconds,
    results: results.map((each) => (each.message ? { ...each, message: clean(each.message) } : each)),
    ...output,
    escaped: ended.escaped,
    sandbox: ended.sandbox,
  };
}

function uncleanEnd(
  { acceptance }: DriverTask,
  { timedOut, launchError, exitCode, signal }: Execution,
  seen: { flooded: boolean; wasTerminated: boolean; stderr: string },
): Judged | undefined {
  if (timedOut)
    return withoutResult("timeout", `the driver was still running after ${acceptance.driver.timeout_ms} ms`);
  if (seen.flooded)
    return withoutResult("check_error", `the driver wrote more than ${MAX_STREAM_BYTES} bytes to one stream`);
  if (seen.wasTerminated) return withoutResult("timeout", "the driver was ended by SIGTERM");
  if (exitCode === 0) return undefined;
  const thrown = /^\w*Error\b.{0,200}/m.exec(seen.stderr)?.[0];
  const how = launchError ?? (signal ? `it was killed by ${signal}` : `it exited with ${exitCode}`);
  return withoutResult("check_error", `the driver failed: ${how}${thrown ? ` (${thrown})` : ""}`);
}
