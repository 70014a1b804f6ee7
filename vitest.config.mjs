import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";

const here = fileURLToPath(new URL(".", import.meta.url));

export default defineConfig({
  resolve: {
    alias: [
      { find: /^@counterfoil\/([\w-]+)$/, replacement: `${here}packages/$1/src/index.ts` },
      { find: "#support", replacement: `${here}test/support/index.ts` },
    ],
  },
  test: {
    // Tests against other projects' data run only when that data's folder is named, and likewise real agents.
    include: process.env.COUNTERFOIL_INTEROP
      ? ["packages/*/test/**/*.interop.ts"]
      : process.env.COUNTERFOIL_AGENTS
        ? ["test/agents/*.live.ts"]
        : ["packages/*/test/**/*.test.ts", "test/**/*.test.ts"],
    setupFiles: ["test/support/setup.ts"],
    testTimeout: 120_000,
    hookTimeout: 120_000,
    maxWorkers: 2,
  },
});
