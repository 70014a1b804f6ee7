import { dirname } from "node:path";
import { type Confinement, type Execution, execute } from "@counterfoil/exec";
import type { CapturedText, Redactor } from "@counterfoil/redact";
import { type Environment, throwIfInterrupted } from "./trees/git.js";
import { replaceFolder } from "./workspace/environment.js";
import type { Workspace } from "./workspace/workspace.js";

export interface Launcher {
  workspace: Workspace;
  /** Seconds. */
  timeout: number;
  redactor: Redactor;
  confine: Confinement | undefined;
  signal: AbortSignal | undefined;
}

export type Ended = Execution & { stdout: CapturedText; stderr: CapturedText };

/** Runs a command in the workspace to its end. */
export async function launch(
  { workspace, timeout, signal, redactor, confine }: Launcher,
  command: string[],
  env: Environment,
  onStdout?: (chunk: Buffer) => void,
): Promise<Ended> {
  const [stdout, stderr] = [redactor.capture(), redactor.capture()];
  const execution = await execute({
    command,
    cwd: workspace.dir,
    confine: confine && around(workspace, confine),
    env,
    timeoutMs: timeout * 1000,
    // The workspace is disposable, so there is no need to wait long for a clean exit.
    graceMs: 2000,
    signal,
    onStdout(chunk) {
      stdout.write(chunk);
      onStdout?.(chunk);
    },
    onStderr: (chunk) => stderr.write(chunk),
  });
  throwIfInterrupted(signal);
  const folders = [workspace.root, workspace.origin.root];
  const portable = (output: CapturedText) => ({
    ...output,
    text: folders.reduce(
      (text, folder) => replaceFolder(text, folder, "."),
      output.text.replaceAll(workspace.scratch, "…").replaceAll(workspace.cache, "…"),
    ),
  });
  return { ...execution, stdout: portable(stdout.end()), stderr: portable(stderr.end()) };
}

function around({ root, scratch, cache, origin }: Workspace, confine: Confinement): Confinement {
  // The run uses the dependencies installed in the user's tree, so that tree must be visible even if it is in /tmp.
  const lender = confine.writable.includes(origin.root) ? [] : [origin.root];
  return {
    ...confine,
    writable: [...confine.writable, dirname(root), scratch, cache],
    readOnly: [...lender, ...confine.readOnly],
  };
}
