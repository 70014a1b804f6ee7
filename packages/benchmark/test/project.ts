import { join } from "node:path";
import { mineTasks } from "@counterfoil/qualify";
import { commit, git, tempFolder, tempRepo } from "#support";

/** A suite in the shell, which is quick: each file in tests/ is a test. */
const RUN = `n=0; for t in tests/*.sh; do n=$((n+1)); if sh "$t"; then echo "ok $n - $t"; else echo "not ok $n - $t"; fi; done; echo "1..$n"\n`;
export const COMMAND = ["sh", "run.sh"];
export const DOUBLE = "echo $(($1 * 2))\n";

/** Two fixes, with a commit between them that fixes nothing. */
export function history() {
  const dir = tempRepo({
    "run.sh": RUN,
    "double.sh": "echo $(($1 + 2))\n",
    "half.sh": "echo 2\n",
    "tests/two.sh": '[ "$(sh double.sh 2)" = 4 ]\n',
  });
  const idOf = (files) => {
    commit(dir, files);
    return git(dir, "rev-parse", "HEAD").slice(0, 12);
  };
  const double = idOf({ "double.sh": DOUBLE, "tests/five.sh": '[ "$(sh double.sh 5)" = 10 ]\n' });
  const idle = idOf({ "notes.md": "Notes\n" });
  const half = idOf({ "half.sh": "echo $(($1 / 2))\n", "tests/half.sh": '[ "$(sh half.sh 6)" = 3 ]\n' });
  return { dir, double, idle, half };
}

export async function minedCorpus() {
  const made = history();
  const root = join(tempFolder(), "corpus");
  await mineTasks({ root, dir: made.dir, range: "HEAD", command: COMMAND });
  return { ...made, root };
}
