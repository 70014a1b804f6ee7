import type { Config } from "@counterfoil/receipts";
import { detectTestCommand } from "@counterfoil/runners";
import { createMatcher } from "@counterfoil/scope/internal";
import type { TestOptions } from "@counterfoil/trial/internal";
import type { Bench } from "./bench.js";

export type Evaluator = Pick<TestOptions, "command" | "junit" | "setup">;

/** How `counterfoil.json` runs an oracle. A spec contributes one path, as an argument; never a program or a flag. */
export function evaluatorFinder({ evaluators = [], setup }: Config): (ref: string) => Evaluator | undefined {
  const entries = evaluators.map((entry) => ({ ...entry, matches: createMatcher([entry.match]) }));
  return (ref) => {
    const entry = entries.find(({ matches }) => matches(ref));
    if (!entry) return undefined;
    const argument = /^[@+]/.test(ref) ? `./${ref}` : ref;
    const [program = "", ...rest] = entry.command;
    const args = rest.includes("{ref}")
      ? rest.map((each) => (each === "{ref}" ? argument : each))
      : [...rest, argument];
    return {
      command: [program, ...args],
      junit: entry.junit === undefined ? [] : [entry.junit],
      setup: entry.setup ?? setup,
    };
  };
}

/** The command that runs the whole suite: as given, else as `counterfoil.json` has it, else as the project's files show. */
export async function suiteEvaluator(
  { source, tree, config }: Bench,
  given: Partial<Evaluator> = {},
): Promise<Evaluator | undefined> {
  const named = given.command?.length ? given.command : config.test;
  const command = named ?? (await detectTestCommand(await source.files(tree)))?.command;
  return command && { command, junit: given.junit ?? config.junit, setup: given.setup ?? config.setup };
}

export function testOptions(
  { timeout, redactor, confine }: Bench,
  evaluator: Evaluator,
  fixture?: string,
): TestOptions {
  return {
    ...evaluator,
    keepsReplay: true,
    logsLoads: true,
    timeout,
    redactor,
    confine,
    env: { ...process.env, COUNTERFOIL_FIXTURE: fixture },
  };
}
