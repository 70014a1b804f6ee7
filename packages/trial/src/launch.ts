import { type Confinement, type Execution, executeSandboxed, type SandboxKind } from "@counterfoil/exec/internal";
import type { CapturedText, Redactor } from "@counterfoil/redact/internal";
import { type Environment, throwIfInterrupted } from "./trees/git.js";
import { replaceFolder } from "./workspace/environment.js";
import type { Footing, Workspace } from "./workspace/workspace.js";

export interface Launch {
  workspace: Workspace;
  footing: Footing;
  command: readonly string[];
  env: Environment;
  cwd?: string;
  /** Takes what the command writes. Default: one that lasts until the workspace's next checkout. */
  folder?: string;
  /** Folders of ours that the command must not see. */
  hidden: string[];
  /** Seconds. */
  timeout: number;
  redactor: Redactor;
  confine: Confinement;
  isMutant?: boolean;
  signal: AbortSignal | undefined;
  /** Ends the command, and is no interruption. */
  stop?: AbortSignal;
  onStdout?(chunk: Buffer): void;
}

export type Ended = Execution & { stdout: CapturedText; stderr: CapturedText; sandbox: SandboxKind };

/** Runs a command in the workspace's sandbox, to its end. */
export async function launch(launched: Launch): Promise<Ended> {
  const { workspace, footing, command, hidden, timeout, signal, stop, redactor, isMutant, onStdout } = launched;
  const [stdout, stderr] = [redactor.capture(), redactor.capture()];
  const { env, ...reach } = footing;
  const execution = await executeSandboxed(
    launched.confine,
    { ...reach, hidden, folder: launched.folder ?? workspace.newRunFolder(), capped: isMutant },
    {
      command,
      cwd: launched.cwd ?? workspace.dir,
      env: { ...launched.env, ...env },
      timeoutMs: timeout * 1000,
      // All that it writes is thrown away, so there is no need to wait long for a clean exit.
      graceMs: isMutant ? 0 : 2000,
      signal: AbortSignal.any([signal ?? [], stop ?? []].flat()),
      onStdout(chunk) {
        stdout.write(chunk);
        onStdout?.(chunk);
      },
      onStderr: (chunk) => stderr.write(chunk),
    },
  );
  throwIfInterrupted(signal);
  const portable = (output: CapturedText) => ({
    ...output,
    text: [workspace.root, workspace.origin.root]
      .reduce((text, folder) => replaceFolder(text, folder, "."), output.text.replaceAll(workspace.scratch, "…"))
      .replaceAll(workspace.folder, "…"),
  });
  return { ...execution, stdout: portable(stdout.end()), stderr: portable(stderr.end()) };
}
