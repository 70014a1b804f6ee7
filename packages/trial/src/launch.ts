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
    // Nothing in a workspace is worth a long wait for a tidy exit.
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
      output.text.replaceAll(workspace.aside, "…").replaceAll(workspace.cache, "…"),
    ),
  });
  return { ...execution, stdout: portable(stdout.end()), stderr: portable(stderr.end()) };
}

function around({ root, aside, cache, origin }: Workspace, confine: Confinement): Confinement {
  // The user's tree lends its installed packages, so it must stay in sight even where it lies in /tmp.
  const lender = confine.writable.includes(origin.root) ? [] : [origin.root];
  return {
    ...confine,
    writable: [...confine.writable, dirname(root), aside, cache],
    readOnly: [...lender, ...confine.readOnly],
  };
}
