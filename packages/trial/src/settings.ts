import { DEFAULT_TEST_PATTERNS } from "@counterfoil/runners";
import { DEFAULT_TIMEOUT_SECONDS } from "./run-tests.js";

interface Given {
  tests?: readonly string[];
  junit?: readonly string[];
  setup?: string;
  timeout?: number;
}

/** The settings of a suite: as the caller gives them, else as `counterfoil.json` has them, else the usual ones. */
export function settleSuite(options: Given, config: Given) {
  return {
    tests: [...(options.tests ?? config.tests ?? DEFAULT_TEST_PATTERNS)],
    junit: [...(options.junit ?? config.junit ?? [])],
    setup: options.setup ?? config.setup ?? null,
    timeout: options.timeout ?? config.timeout ?? DEFAULT_TIMEOUT_SECONDS,
  };
}
