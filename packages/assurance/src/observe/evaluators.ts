import type { Config } from "@counterfoil/receipts";
import { createMatcher } from "@counterfoil/scope";
import type { TestOptions } from "@counterfoil/trial";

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
