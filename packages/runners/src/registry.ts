import { cargo } from "./cargo/index.js";
import { go } from "./go/index.js";
import { gradle } from "./gradle/index.js";
import { jest } from "./jest/index.js";
import { maven } from "./maven/index.js";
import { mocha } from "./mocha/index.js";
import { nodeTest } from "./node-test/index.js";
import { pytest } from "./pytest/index.js";
import type { Runner } from "./runner.js";
import { tape } from "./tape/index.js";
import { unittest } from "./unittest/index.js";
import { vitest } from "./vitest/index.js";

/** Within an ecosystem, in the order in which they are looked for. */
export const RUNNERS: readonly Runner[] = [
  vitest,
  jest,
  mocha,
  tape,
  nodeTest,
  pytest,
  unittest,
  go,
  cargo,
  maven,
  gradle,
];

export const runnerNamed = (name: string | undefined) => RUNNERS.find((runner) => runner.name === name);

/** The runner that a command starts, if we know it. */
export function runnerOf([program = "", ...args]: readonly string[]): Runner | undefined {
  const line = [program.slice(program.lastIndexOf("/") + 1), ...args].join(" ");
  return RUNNERS.find(({ starts }) => starts.test(line));
}
