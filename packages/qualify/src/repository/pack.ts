import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { CounterfoilError, type Finding, groupBy, hasErrors, isCounterfoilError } from "@counterfoil/core/internal";
import { Git } from "@counterfoil/exec";
import type { RepositoryTask } from "@counterfoil/receipts/internal";
import { someOf, throwIfInterrupted } from "../attempts.js";
import type { RunOptions } from "../conditions.js";
import { jsonText, writeWhole } from "../corpus/files.js";
import { manifestPath, openCorpus, readTask } from "../corpus/open.js";
import { collectRefusal } from "../model.js";
import { environmentFor } from "./lock-files.js";
import { basesFolder, cloneOf } from "./origin.js";

export type PackOptions = Pick<RunOptions, "root" | "dir" | "signal">;

export interface Packed {
  ok: boolean;
  /** The tasks that need no clone now, with those that were packed before. */
  packed: string[];
  findings: Finding[];
}

/** Stores the base of each repository task in the corpus. What two bases have in common is stored once. */
export async function packTasks(options: PackOptions): Promise<Packed> {
  const { root, signal } = options;
  const findings: Finding[] = [];
  const packed: string[] = [];
  const loose: RepositoryTask[] = [];
  for (const listing of collectRefusal(findings, () => openCorpus(root))?.tasks ?? []) {
    const task = collectRefusal(findings, () => readTask(root, listing));
    if (task?.format !== "repository") continue;
    if (task.manifest.extensions?.packed && existsSync(basesFolder(root, task.manifest))) packed.push(task.id);
    else loose.push(task.manifest);
  }
  for (const [clone, tasks] of groupBy(loose, (task) => cloneOf(task, options))) {
    if (!existsSync(clone)) {
      const ids = someOf(tasks.map(({ task_id }) => task_id));
      throw new CounterfoilError(
        "repository_not_found",
        `the repository of ${ids} is not at ${clone}; name a clone with --dir`,
      );
    }
    const git = new Git(clone, { signal });
    const storable: RepositoryTask[] = [];
    for (const task of tasks) {
      const refusal = await whyNot(git, task).catch((error: unknown) => {
        throwIfInterrupted(signal);
        if (!isCounterfoilError(error)) throw error;
        return `its base cannot be read in ${clone}: ${error.message}`;
      });
      const path = join(root, manifestPath(task.task_id));
      if (refusal) findings.push({ code: "not_packed", severity: "error", path, message: refusal });
      else storable.push(task);
    }
    for (const [bases, group] of groupBy(storable, (task) => basesFolder(root, task))) {
      const folder = await storeBases(git, bases, group);
      for (const task of group) {
        task.extensions = { ...task.extensions, ...(await standAlone(clone, task, signal)), packed: { folder } };
        writeWhole(join(root, manifestPath(task.task_id)), jsonText(task));
        packed.push(task.task_id);
      }
    }
    findings.push(...setupFindings(clone, storable));
  }
  return { ok: !hasErrors(findings), packed: packed.sort(), findings };
}

/** What a task must record in order to do without its clone. */
export async function standAlone(clone: string, task: RepositoryTask, signal?: AbortSignal) {
  const git = new Git(clone, { signal });
  const read = async (tree: string, path: string) => {
    const { ok, stdout } = await git.attempt(["cat-file", "blob", `${tree}:./${path}`]);
    return ok ? Buffer.from(stdout, "latin1") : undefined;
  };
  // A setup that was not split when the task was made does more than install, and stays as it is.
  const usesClone =
    !task.extensions?.environment && !/\b(install|sync|ci)\b/.test(task.setup ?? "") && packagesIn(clone);
  const environment = usesClone ? await environmentFor({ read }, task.base.tree, task.setup) : undefined;
  return environment && { environment };
}

const packagesIn = (clone: string) => ["node_modules", ".venv", "venv"].find((name) => existsSync(join(clone, name)));

async function whyNot(git: Git, { base }: RepositoryTask): Promise<string | undefined> {
  const listing = await git.run(["ls-tree", "-r", "--full-tree", base.commit]);
  if (/^160000 /m.test(listing)) return "its base has a submodule, whose files a pack would lack";
  const lfs = await git.attempt(["grep", "-q", "-F", "filter=lfs", base.commit, "--", ":(top,glob)**/.gitattributes"]);
  return lfs.ok ? "its base has files in Git LFS, which a pack would lack" : undefined;
}

/** Adds the tasks' base commits, without their history, to `bases`. Returns the project's folder in them. */
export async function storeBases(git: Git, bases: string, tasks: readonly RepositoryTask[]): Promise<string> {
  mkdirSync(join(bases, "pack"), { recursive: true });
  writeWhole(join(bases, ".gitattributes"), "* -text\n");
  const commits = tasks.map(({ base }) => `${base.commit}\n`).join("");
  const wanted = await git.run(["rev-list", "--objects", "--no-walk", "--stdin"], commits);
  const inBases = git.with({ GIT_OBJECT_DIRECTORY: bases });
  const lines = wanted.split("\n").filter(Boolean);
  const ids = lines.map((line) => `${line.split(" ", 1)[0]}\n`).join("");
  const answers = (await inBases.run(["cat-file", "--batch-check"], ids)).split("\n");
  const missing = lines.filter((_, at) => answers[at]?.endsWith(" missing"));
  if (missing.length > 0) {
    const objects = await git.line(["rev-parse", "--path-format=absolute", "--git-path", "objects"]);
    const lending = inBases.with({ GIT_ALTERNATE_OBJECT_DIRECTORIES: JSON.stringify(objects) });
    await lending.run(["pack-objects", "--quiet", join(bases, "pack/pack")], `${missing.join("\n")}\n`);
  }
  return (await git.line(["rev-parse", "--show-prefix"])).replace(/\/$/, "");
}

/** Warns of tasks that have used the clone's installed dependencies, and have no setup to install them. */
export function setupFindings(clone: string, tasks: readonly RepositoryTask[]): Finding[] {
  const lent = packagesIn(clone);
  const ids = tasks
    .filter(({ setup, extensions }) => setup === null && !extensions?.environment)
    .map(({ task_id }) => task_id);
  if (!lent || ids.length === 0) return [];
  const message = `the clone's ${lent} will not be there, and these tasks have neither a lock file nor a setup to install packages: ${someOf(ids)}`;
  return [{ code: "no_setup", severity: "warning", message }];
}
