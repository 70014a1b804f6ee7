import { execute } from "@counterfoil/exec";

/** What git prints in `cwd`, or undefined if it fails. A hook's variables must not lead it to another repository. */
export async function askGit(cwd: string, args: string[], signal?: AbortSignal): Promise<string | undefined> {
  const env = { ...process.env, GIT_DIR: undefined, GIT_WORK_TREE: undefined, GIT_INDEX_FILE: undefined };
  const chunks: Buffer[] = [];
  const command = ["git", "--no-optional-locks", ...args];
  const { exitCode } = await execute({
    command,
    cwd,
    env,
    signal,
    sockets: true,
    onStdout: (chunk) => chunks.push(chunk),
  });
  return exitCode === 0 ? Buffer.concat(chunks).toString() : undefined;
}

/** The commit that a corpus stands on, and whether its tasks differ from it. */
export async function corpusRevision(root: string): Promise<{ revision: string | null; dirty: boolean | null }> {
  const status = await askGit(root, [
    "status",
    "--porcelain=v2",
    "--branch",
    "--untracked-files=normal",
    "--ignored=matching",
    "--",
    "corpus.json",
    "tasks",
  ]);
  const revision = /^# branch\.oid (\w+)$/m.exec(status ?? "")?.[1];
  return revision ? { revision, dirty: /^[^#\n]/m.test(status ?? "") } : { revision: null, dirty: null };
}
