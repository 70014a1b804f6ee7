import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";
import { BaseSequencer } from "vitest/node";

const here = fileURLToPath(new URL(".", import.meta.url));

const USUAL_TESTS = ["packages/*/test/**/*.test.ts", "test/**/*.test.ts"];

/** Each of these runs, in place of the usual tests, where its variable is set. */
const OTHER_TESTS = {
  COUNTERFOIL_INTEROP: ["packages/*/test/**/*.interop.ts"],
  COUNTERFOIL_AGENTS: ["test/agents/*.live.ts"],
  COUNTERFOIL_SLOW: ["packages/*/test/**/*.slow.ts", "test/**/*.slow.ts"],
};

/** Short files that run long. Vitest goes by size, so it would start them last, and leave a core idle at the end. */
const LONG_RUNNING = /(cases|mutants|java|docs|codes)\.slow\.ts$/;

class LongestFirst extends BaseSequencer {
  async sort(files) {
    const rank = ({ moduleId }) => Number(LONG_RUNNING.test(moduleId));
    return (await super.sort(files)).sort((a, b) => rank(b) - rank(a));
  }
}

export default defineConfig({
  resolve: {
    alias: [
      { find: /^@counterfoil\/([\w-]+)$/, replacement: `${here}packages/$1/src/index.ts` },
      { find: /^@counterfoil\/([\w-]+)\/internal$/, replacement: `${here}packages/$1/src/internal.ts` },
      { find: "#support", replacement: `${here}test/support/index.ts` },
    ],
  },
  test: {
    include: Object.entries(OTHER_TESTS).find(([name]) => process.env[name])?.[1] ?? USUAL_TESTS,
    setupFiles: ["test/support/setup.ts"],
    testTimeout: process.env.COUNTERFOIL_SLOW ? 300_000 : 120_000,
    hookTimeout: 120_000,
    // The slow tests often wait for a child process, so a third worker finds room on two cores.
    maxWorkers: process.env.COUNTERFOIL_SLOW ? 3 : 2,
    sequence: { sequencer: LongestFirst },
  },
});
