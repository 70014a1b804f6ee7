import { Git } from "@counterfoil/exec";

/** The commit that a corpus stands on, and whether its tasks differ from it. */
export async function corpusRevision(root: string): Promise<{ revision: string | null; dirty: boolean | null }> {
  const status = await new Git(root).ask([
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
