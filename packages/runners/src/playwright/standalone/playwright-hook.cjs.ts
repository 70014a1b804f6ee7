// Adds our reporter to those of `playwright test`, and has it run only the selected tests.
import { basename, join } from "node:path";
import { onSpawn } from "../../reporting/spawning.js";
import { literally, readSelection } from "../../reporting/writer.js";

const MAX_PATTERN = 50_000;

export function hook(): void {
  const { argv, env } = process;
  if (argv[2] !== "test" || argv.includes("--list") || !env.COUNTERFOIL_REPORTS) return;
  env.PW_TEST_REPORTER = join(__dirname, "playwright-reporter.cjs");
  const selection = readSelection(env.COUNTERFOIL_REPORTS);
  // It looks in the project's name, the file's path and the titles, joined by spaces, with each tag after its title.
  const patterns = Object.entries(selection ?? {}).flatMap(([file, list]) =>
    (list ?? [[]]).map((names) => [basename(file), ...names].map(literally).join("(?: @\\S+)* ")),
  );
  const mayGrep =
    selection && !argv.some((word) => /^(-g|--grep(=|$))/.test(word)) && patterns.join().length < MAX_PATTERN;
  if (mayGrep) argv.splice(3, 0, `--grep=${patterns.join("|") || "^$"}`, "--pass-with-no-tests");
  if (env.COUNTERFOIL_MUTANTS)
    argv.push("--retries=0", "--max-failures=0", "--update-snapshots=none", "--reporter=line", "--trace=off");
  if (!env.COUNTERFOIL_SWITCH) return;
  onSpawn(({ args }) => {
    if (args.some((word) => word.includes("/playwright/lib/")))
      args.splice(1, 0, `--require=${join(__dirname, "playwright-worker.cjs")}`);
  });
}
