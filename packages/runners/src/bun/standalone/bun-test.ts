// Runs `bun test`, and reports its results.
import { existsSync, readFileSync, rmSync } from "node:fs";
import { relative, resolve } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { relay, splitArguments } from "../../reporting/relay.js";
import { claim, isSelected, namePattern } from "../../reporting/writer.js";
import type { Selection } from "../../runner.js";
import { tomlValues } from "../../tree.js";
import { resultsOf } from "../output.js";

const TAKES_VALUE =
  /^(-[tr]|--(timeout|rerun-each|retry|seed|coverage-(reporter|dir)|test-name-pattern|reporter(-outfile)?|max-concurrency|path-ignore-patterns|preload|require|env-file|conditions|define|tsconfig-override|shard))$/;

const { env } = process;
const [real = "bun", ...given] = process.argv.slice(2);
const start = given.indexOf("test") + 1;
const { options, operands: filters, givenFor } = splitArguments(given.slice(start), TAKES_VALUE);
const ours = `${env.COUNTERFOIL_REPORTS}/bun-${process.pid}.xml`;
const claimed = claim("bun");
const write = claimed?.open();

/** Bun takes a word for a part of a test file's path, unless it begins like a path. */
function selectedFiles(selection: Selection): string[] {
  return Object.keys(selection).flatMap((file) => {
    const path = relative(".", file);
    if (path.startsWith("../") || !existsSync(file)) return [];
    const named = filters.find((word) => resolve(word) === file);
    const isWanted = filters.length === 0 || filters.some((word) => path.includes(relative(".", word)));
    return named ?? (isWanted ? path : []);
  });
}

async function main(): Promise<number> {
  const selection = claimed?.selection;
  const files = selection ? selectedFiles(selection) : filters;
  if (selection && files.length === 0) {
    write?.({ end: true });
    return 0;
  }
  const [configured] = existsSync("bunfig.toml")
    ? tomlValues(readFileSync("bunfig.toml", "utf8"), "test.reporter.junit")
    : [];
  const theirs = givenFor("--reporter-outfile") ?? configured;
  const xml = typeof theirs === "string" ? theirs : ours;
  const pattern = selection && !givenFor("-t") && !givenFor("--test-name-pattern") && namePattern(selection);
  const command = [
    real,
    ...given.slice(0, start),
    ...options.flat().filter((word) => !env.COUNTERFOIL_MUTANTS || !/^--(bail|coverage)(=|$)/.test(word)),
    ...(xml === ours ? ["--reporter=junit", `--reporter-outfile=${xml}`] : []),
    ...(env.COUNTERFOIL_SWITCH ? [`--preload=${env.COUNTERFOIL_SCRIPTS}/bun-preload.cjs`] : []),
    ...(pattern ? [`--test-name-pattern=${pattern}`] : []),
    ...(selection ? ["--pass-with-no-tests"] : []),
    ...files,
  ];
  rmSync(xml, { force: true });
  const stderr: string[] = [];
  const code = await relay(command, console.log, (line) => stderr.push(stripVTControlCharacters(line)));
  for (const test of resultsOf(existsSync(xml) ? readFileSync(xml, "utf8") : undefined, stderr))
    if (test.outcome !== "skipped" || isSelected(selection, test.file, test.names)) write?.({ test });
  const stoppedEarly = stderr.some((line) => line.startsWith("Bailed out after"));
  const hasEnded = stderr.some((line) =>
    /^Ran \d+ tests? across|did not match any test files|matched 0 tests/.test(line),
  );
  if (stoppedEarly || hasEnded) write?.({ stoppedEarly, end: true });
  return code;
}

process.exitCode = await main();
