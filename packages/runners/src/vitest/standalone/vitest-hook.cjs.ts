// Adds our reporter to vitest's arguments.
import { cpSync, readFileSync } from "node:fs";
import { namePattern } from "../../reporting/writer.js";
import type { Selection } from "../../runner.js";

export function hook(): void {
  const { argv, env } = process;
  const selection: Selection | null = JSON.parse(readFileSync(`${env.COUNTERFOIL_REPORTS}/selection.json`, "utf8"));
  // Under a DOM environment, Vite refuses a file outside the project unless it lies in a node_modules.
  const reporter = `${env.COUNTERFOIL_REPORTS}/node_modules/reporter-${process.pid}.mjs`;
  cpSync(`${env.COUNTERFOIL_SCRIPTS}/vitest-reporter.mjs`, reporter);
  // A runner that one of the tests starts is not part of the suite.
  env.COUNTERFOIL_VITEST_REPORTS = env.COUNTERFOIL_REPORTS;
  delete env.COUNTERFOIL_REPORTS;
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
    ...(has(/^--reporter(=|$)/) || env.COUNTERFOIL_SERVE ? [] : ["--reporter=default"]),
    `--reporter=${reporter}`,
    ...(selection && !has(/^--pass-?with-?no-?tests/i) ? ["--passWithNoTests"] : []),
    ...(pattern ? [`--testNamePattern=${pattern}`] : []),
  ];
  argv.splice(argv.includes("--") ? argv.indexOf("--") : argv.length, 0, ...added);
}
