import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Git } from "@counterfoil/exec";

export const objectFormatOf = (id: string) => (id.length === 64 ? "sha256" : "sha1");

/** Makes an empty repository, whose own folder is `gitDir`, that can read a folder of objects. */
export async function initBorrowing(git: Git, gitDir: string, objects: string | undefined, format: string) {
  await git.run(["init", "--quiet", "--template=", `--object-format=${format}`]);
  if (objects) writeFileSync(join(gitDir, "objects/info/alternates"), `${objects}\n`);
}

/** Where a clone keeps its objects, and the folder that `git` is in, from the clone's top. */
export async function objectsOf(git: Git): Promise<{ objects: string; prefix: string }> {
  const asked = ["rev-parse", "--path-format=absolute", "--git-path", "objects", "--show-prefix"];
  const [objects = "", prefix = ""] = (await git.line(asked)).split("\n");
  return { objects, prefix: prefix.replace(/\/$/, "") };
}
