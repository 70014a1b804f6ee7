import { join } from "node:path";
import { limitTask, writeDriverCorpus } from "../../lib/driver-corpus.mjs";
import { cli, compare, memory, shell, writeFiles } from "../harness.mjs";

/** The least that lets Node 20 import TypeScript: its types are gone already, so that the hook only reads a file. */
const HOOK = {
  "hook.mjs": `import { readFileSync } from "node:fs";
export const load = (url, context, next) =>
  url.includes(".ts?") ? { format: "module", shortCircuit: true, source: readFileSync(new URL(url)) } : next(url, context);`,
  "register.mjs": 'import { register } from "node:module";\nregister("./hook.mjs", import.meta.url);',
};

const tasksOf = (count) =>
  Object.fromEntries(
    Array.from({ length: count }, (_, index) => [`task-${index}`, limitTask(index % 2 === 1, `// ${index}\n`)]),
  );

export default function (cwd) {
  const tasks = tasksOf(30);
  writeDriverCorpus(join(cwd, "corpus"), tasks);
  const { files, fix } = limitTask(false);
  writeFiles(cwd, HOOK);
  for (const name of ["limit.mjs", "limit.ts"]) {
    writeFiles(cwd, { [`baseline/${name}`]: files["limit.mjs"], [`known_good/${name}`]: fix["limit.mjs"] });
  }
  const runs = Object.entries(tasks).flatMap(([id, task]) =>
    ["baseline", "baseline", "known_good", "known_good"].map((phase) => {
      const hook = "limit.ts" in task.files ? "--import ./register.mjs" : "";
      return `env -i "${process.execPath}" ${hook} corpus/tasks/${id}/checks.mjs "$PWD/${phase}" ${id} 0 ${phase} 1`;
    }),
  );
  compare(
    "qualify, 30 driver tasks, half TypeScript / their 120 runs in turn",
    { cwd, argv: cli("qualify", "--root", "corpus", "--all", "--out", "out") },
    { cwd, argv: shell(runs.join(" && ")) },
    { atMost: 0.65, runs: 5 },
  );

  const [small, large] = [1000, 5000].map((count) => ({
    argv: cli("corpus", "validate", "--root", writeDriverCorpus(join(cwd, `corpus-${count}`), tasksOf(count))),
  }));
  compare("corpus validate, 5,000 tasks / 1,000 tasks", large, small, { atMost: 5, runs: 5 });
  memory("corpus validate, 5,000 tasks, peak memory", large, { atMost: 200 });
}
