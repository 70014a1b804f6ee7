import { existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { CounterfoilError, realLocation, removeFolder } from "@counterfoil/core/internal";
import { Git } from "@counterfoil/exec";
import { scratchFolder } from "./conditions.js";
import { type Conditions, PROMPT_NAME } from "./model.js";
import { initBorrowing, objectFormatOf } from "./repository/borrowing.js";

/** What a checkout held at first: a tree, seen from a project's folder, or the files of a folder. */
type Start = { dir: string; tree: string } | { pristine: string };

/** New files that are no part of a solution, whether or not a .gitignore says so. */
const LEFTOVERS = [
  "node_modules",
  ".venv",
  "__pycache__/",
  ".pytest_cache/",
  `/${PROMPT_NAME}`,
  `/COUNTERFOIL-${PROMPT_NAME}`,
];
const ISOLATED = { GIT_CONFIG_GLOBAL: "/dev/null", GIT_CONFIG_NOSYSTEM: "1", GIT_CONFIG_COUNT: undefined };

/** The patch from `start` to `folder`. A repository in the folder is the agent's own, so nothing of it is read. */
export async function editsIn(folder: string, start: Start, conditions: Conditions): Promise<Buffer> {
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory())
    throw new CounterfoilError("not_a_folder", `${folder} is not a folder; name one that task checkout wrote`);
  const { signal } = conditions;
  const scratch = scratchFolder(conditions);
  try {
    const gitDir = join(scratch, ".git");
    const own = new Git(scratch, { env: ISOLATED, signal });
    const at = (place: string) => own.with({ GIT_DIR: gitDir, GIT_WORK_TREE: realLocation(place) }, place);
    let before: string;
    if ("pristine" in start) {
      await initBorrowing(own, gitDir, undefined, "sha1");
      await at(start.pristine).run(["add", "--all", "--force"]);
      before = await own.line(["write-tree"]);
    } else {
      const project = new Git(start.dir, { signal });
      const asked = ["--path-format=absolute", "--git-path", "objects", `${start.tree}:./`];
      const [objects, tree = ""] = (await project.line(["rev-parse", ...asked])).split("\n");
      await initBorrowing(own, gitDir, objects, objectFormatOf(tree));
      const autocrlf = await project.ask(["config", "core.autocrlf"]);
      if (autocrlf) await own.run(["config", "core.autocrlf", autocrlf]);
      await own.run(["read-tree", tree]);
      before = tree;
    }
    const git = at(folder);
    await git.run(["add", "--update"]);
    const environments = readdirSync(folder).filter((name) => existsSync(join(folder, name, "pyvenv.cfg")));
    const leftovers = [
      ...LEFTOVERS,
      ...environments.map((name) => `/${name}/`),
      ...(existsSync(join(folder, "Cargo.toml")) ? ["/target/"] : []),
    ];
    const excludes = ["--exclude-per-directory=.gitignore", ...leftovers.map((pattern) => `--exclude=${pattern}`)];
    const others = (await git.run(["ls-files", "-z", "--others", ...excludes])).split("\0");
    // A nested repository is listed with a final slash.
    const added = others.filter((name) => name !== "" && !name.endsWith("/")).map((name) => `${name}\0`);
    await git.run(["update-index", "--add", "--replace", "-z", "--stdin"], added.join(""));
    const after = await git.line(["write-tree"]);
    return Buffer.from(await own.run(["diff-tree", "-p", "--binary", "--no-renames", before, after]), "latin1");
  } finally {
    removeFolder(scratch);
  }
}
