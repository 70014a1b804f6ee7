import { posix } from "node:path";
import type { Finding } from "@counterfoil/core";
import { type FilePatch, formatPatch, touchedPaths } from "@counterfoil/patch";
import { fromBytes } from "./git.js";
import { type EntryChange, LINK, type Store, SUBMODULE } from "./store.js";

export type Applied = { ok: true; tree: string } | { ok: false; findings: Finding[] };

/** Applies `files`, whose paths start at `prefix`, and checks that git changed just the paths that we parsed. */
export async function applyPatch(
  store: Store,
  tree: string,
  files: readonly FilePatch[],
  prefix: string,
): Promise<Applied> {
  if (files.length === 0) return { ok: true, tree };
  // Run from a subfolder, git would skip outside paths in silence.
  const rooted = files.map((file) => ({
    ...file,
    path: posix.join(prefix, file.path),
    from: file.from && posix.join(prefix, file.from),
  }));
  const applied = await store.withIndex(store.git, async (git): Promise<Applied> => {
    await git.run(["read-tree", tree]);
    const args = ["-c", "core.quotePath=false", "apply", "--cached", "--unidiff-zero", "--whitespace=nowarn"];
    const { ok, stderr } = await git.attempt(args, formatPatch(rooted));
    return ok ? { ok, tree: await git.line(["write-tree"]) } : { ok, findings: [doesNotApply(stderr)] };
  });
  if (!applied.ok) return applied;
  const findings = [...surprises(rooted, await store.diff(tree, applied.tree))].map(
    ([code, path, message]): Finding => ({
      code,
      severity: "error",
      path: posix.relative(`/${prefix}`, `/${path}`),
      message,
    }),
  );
  return findings.length === 0 ? applied : { ok: false, findings };
}

function doesNotApply(stderr: string): Finding {
  const causes = stderr
    .split("\n")
    .filter((line) => line.startsWith("error: ") && !line.endsWith("patch does not apply"))
    .slice(0, 10)
    .map((line) =>
      line
        .slice("error: ".length)
        .replace(
          /^patch failed: (.*):(\d+)$/,
          "the hunk at line $2 of $1 does not match that file, or its line endings",
        )
        .replace(/does not exist in index$/, "does not exist, or a .gitignore excludes it")
        .replace(/ in index$/, ""),
    );
  const message = `the patch does not apply: ${causes.join("; ") || stderr}`;
  return { code: "patch_does_not_apply", severity: "error", message };
}

type Surprise = [code: string, path: string, message: string];

function* surprises(files: readonly FilePatch[], changes: readonly EntryChange[]): Generator<Surprise> {
  const expected = new Set(touchedPaths(files));
  const statedModes = new Set(
    files.flatMap(({ path, from = path, oldMode, newMode }) => [`${oldMode} ${from}`, `${newMode} ${path}`]),
  );
  for (const { before, after } of changes) {
    const path = fromBytes(after.name);
    if (!expected.delete(path))
      yield ["patch_paths_differ", path, "git changed this path, which the patch does not name"];
    const isUnstated = (mode: string) => (mode === LINK || mode === SUBMODULE) && !statedModes.has(`${mode} ${path}`);
    if (isUnstated(before.mode) || isUnstated(after.mode)) {
      yield ["special_file", path, "this is a symbolic link or a submodule, and the patch treats it as a file"];
    }
  }
  for (const path of expected) yield ["patch_paths_differ", path, "the patch names this path but leaves it as it was"];
}
