// Adds our reporter to Vitest's, and has its program run only the selected tests.
import { realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { namePattern, readSelection } from "../../reporting/writer.js";
import { onStart } from "../instances.js";

let isHooked = false;

/** `imported` is set where another program uses Vitest as a library. */
export function hook(imported?: { url: string }): void {
  const { argv, env } = process;
  const reports = env.COUNTERFOIL_REPORTS;
  if (isHooked || !reports) return;
  isHooked = true;
  const dist = imported ? dirname(fileURLToPath(imported.url)) : join(dirname(realpathSync(argv[1] ?? "")), "dist");
  if (!imported) adjustArguments(reports);
  const addReporter: Parameters<typeof onStart>[1] = async (vitest) => {
    const { default: Reporter } = await import(pathToFileURL(join(__dirname, "vitest-reporter.mjs")).href);
    vitest.reporters = [...(env.COUNTERFOIL_SERVE ? [] : vitest.reporters), new Reporter(dist)];
  };
  // Node's own loader is not ready until this script has ended. A Vitest that we cannot hook still runs.
  process.nextTick(() => onStart(dist, addReporter).catch(() => {}));
}

function adjustArguments(reports: string): void {
  const { argv, env } = process;
  const selection = readSelection(reports);
  // With mutants, coverage and types only take time. Vitest refuses an option that is given twice.
  const isSpare = (word: string, at: number) =>
    /^--(coverage|typecheck|bail)\b/.test(word) || argv[at - 1] === "--bail";
  if (env.COUNTERFOIL_MUTANTS) argv.splice(0, argv.length, ...argv.filter((word, at) => !isSpare(word, at)));
  const has = (flag: RegExp) => argv.some((each) => flag.test(each));
  const pattern =
    selection && !env.COUNTERFOIL_SERVE && !has(/^(-t|--test-?name-?pattern)(=|$)/i)
      ? namePattern(selection)
      : undefined;
  const added = [
    ...(env.COUNTERFOIL_MUTANTS ? ["--coverage.enabled=false", "--typecheck.enabled=false", "--bail=0"] : []),
    ...(selection && !has(/^--pass-?with-?no-?tests/i) ? ["--passWithNoTests"] : []),
    ...(pattern ? [`--testNamePattern=${pattern}`] : []),
  ];
  argv.splice(argv.includes("--") ? argv.indexOf("--") : argv.length, 0, ...added);
}
