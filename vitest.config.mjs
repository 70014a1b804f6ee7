import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";

const here = fileURLToPath(new URL(".", import.meta.url));

const USUAL_TESTS = ["packages/*/test/**/*.test.ts", "test/**/*.test.ts"];

/** Each of these runs, in place of the usual tests, where its variable is set. */
const OTHER_TESTS = {
  COUNTERFOIL_INTEROP: ["packages/*/test/**/*.interop.ts"],
  COUNTERFOIL_AGENTS: ["test/agents/*.live.ts"],
  COUNTERFOIL_SLOW: ["packages/*/test/**/*.slow.ts", "test/**/*.slow.ts"],
};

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
    testTimeout: 120_000,
    hookTimeout: 120_000,
    maxWorkers: 2,
  },
});
